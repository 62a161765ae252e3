import { Injectable } from "@nestjs/common";
import OpenAI from "openai";
import type { ScriptedClient } from "toolwright/testing";

@Injectable()
export class Model {
  readonly name = process.env.OPENAI_MODEL ?? "scripted";

  /** With no API key, a script plays the model, whatever the question. */
  async client(): Promise<OpenAI | ScriptedClient> {
    if (process.env.OPENAI_API_KEY) return new OpenAI();
    const { scriptedClient } = await import("toolwright/testing");
    return scriptedClient("openai", [
      {
        calls: [
          { name: "list_orders" },
          {
            name: "policies_read_text_file",
            arguments: { path: "returns.md" },
          },
        ],
      },
      { text: "I looked up your orders and the returns policy. (Scripted.)" },
    ]);
  }
}
