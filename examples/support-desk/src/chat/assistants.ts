import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import * as anthropic from "../generated/tools/anthropic.js";
import type { DispatchOptions } from "../generated/tools/index.js";
import * as openai from "../generated/tools/openai.js";

/** Answers a question, remembering the earlier ones. */
export type Assistant = (
  question: string,
  options: DispatchOptions,
) => Promise<{ stop: string }>;

const SYSTEM =
  "You help a support agent of an office-furniture shop. Look facts up with the tools, and keep your answers short.";

export function openaiAssistant(client: OpenAI, model: string): Assistant {
  let history: OpenAI.ChatCompletionMessageParam[] = [
    { role: "system", content: SYSTEM },
  ];
  return async (question, options) => {
    history.push({ role: "user", content: question });
    const request = { model, messages: history };
    const outcome = await openai.run({
      client,
      request,
      stream: true,
      ...options,
    });
    history = outcome.messages;
    return outcome;
  };
}

export function anthropicAssistant(
  client: Anthropic,
  model: string,
): Assistant {
  let history: Anthropic.MessageParam[] = [];
  return async (question, options) => {
    history.push({ role: "user", content: question });
    const request = {
      model,
      max_tokens: 4096,
      system: SYSTEM,
      messages: history,
    };
    const outcome = await anthropic.run({
      client,
      request,
      stream: true,
      cache: "5m",
      ...options,
    });
    history = outcome.messages;
    return outcome;
  };
}

const PROVIDERS = [
  {
    name: "OpenAI",
    keyVariable: "OPENAI_API_KEY",
    modelVariable: "OPENAI_MODEL",
    connect: (apiKey: string, model: string) =>
      openaiAssistant(new OpenAI({ apiKey }), model),
  },
  {
    name: "Anthropic",
    keyVariable: "ANTHROPIC_API_KEY",
    modelVariable: "ANTHROPIC_MODEL",
    connect: (apiKey: string, model: string) =>
      anthropicAssistant(new Anthropic({ apiKey }), model),
  },
];

/** The first provider that has both a key and a model, or what is missing. */
export function chooseAssistant(env: NodeJS.ProcessEnv): {
  assistant?: Assistant;
  notice: string;
} {
  const missing = [];
  for (const { name, keyVariable, modelVariable, connect } of PROVIDERS) {
    const key = env[keyVariable];
    const model = env[modelVariable];
    if (key && model) {
      return {
        assistant: connect(key, model),
        notice: `Using ${name}'s ${model}.`,
      };
    }
    if (key)
      missing.push(
        `${keyVariable} is set, but ${modelVariable} must name a model too.`,
      );
  }
  const choices = PROVIDERS.map(
    ({ keyVariable, modelVariable }) => `${keyVariable} and ${modelVariable}`,
  );
  return {
    notice:
      missing.join("\n") || `For a real model, set ${choices.join(", or ")}.`,
  };
}
