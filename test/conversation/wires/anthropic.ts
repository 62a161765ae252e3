import Anthropic from "@anthropic-ai/sdk";
import { demand, objectOf, pieces, SIGNATURE, sse } from "./common.js";
import { openai } from "./openai.js";

export const STOPS = { calls: "tool_use", end: "end_turn", cut: "max_tokens" };
const usage = {
  input_tokens: 70,
  cache_read_input_tokens: 30,
  output_tokens: 1,
};

export const anthropic = {
  client: (baseURL) =>
    new Anthropic({ apiKey: "none", baseURL, maxRetries: 0 }),
  request: (messages) => ({ ...openai.request(messages), max_tokens: 99 }),
  prompt: openai.prompt,
  ownChoice: { tool_choice: { type: "any" } },
  frame: (event) => sse(event, event.type),

  whole: ({ text = "", calls, stop }) => ({
    type: "message",
    role: "assistant",
    content: [
      { type: "thinking", thinking: "Hm.", signature: SIGNATURE },
      { type: "text", text },
      ...calls.map(({ id, name, args }) => ({
        type: "tool_use",
        id,
        name,
        input: objectOf(args),
      })),
    ],
    stop_reason: STOPS[stop] ?? stop,
    usage: { ...usage, output_tokens: 20 },
  }),

  events({ text, calls, stop }) {
    const blocks = [
      [
        { type: "thinking", thinking: "", signature: "" },
        [
          { type: "thinking_delta", thinking: "Hm." },
          { type: "signature_delta", signature: SIGNATURE },
        ],
      ],
      [
        { type: "text", text: "" },
        pieces(text).map((text) => ({ type: "text_delta", text })),
      ],
      ...calls.map(({ id, name, args }) => [
        { type: "tool_use", id, name, input: {} },
        pieces(args).map((partial_json) => ({
          type: "input_json_delta",
          partial_json,
        })),
      ]),
    ];
    return {
      body: [
        {
          type: "message_start",
          message: { role: "assistant", content: [], stop_reason: null, usage },
        },
        ...blocks.flatMap(([content_block, deltas], index) => [
          { type: "content_block_start", index, content_block },
          ...deltas.map((delta) => ({
            type: "content_block_delta",
            index,
            delta,
          })),
          { type: "content_block_stop", index },
        ]),
      ],
      ending: [
        {
          type: "message_delta",
          delta: { stop_reason: STOPS[stop] ?? stop },
          usage: { input_tokens: null, output_tokens: 20 },
        },
        { type: "message_stop" },
      ],
    };
  },

  read({ tools, tool_choice: choice, messages }) {
    const entries = messages.flatMap(({ role, content }, at) => {
      if (typeof content === "string") return { prompt: content };
      demand(content.length > 0, "an empty message");
      demand(
        content.at(-1).type !== "thinking",
        "a message that ends in thinking",
      );
      return content.map(({ type, id, name, input, text, ...block }) => {
        if (type === "thinking") return { signature: block.signature };
        if (type === "tool_use") return { call: { id, name, input } };
        if (type === "text")
          return role === "user" ? { prompt: text } : { text };
        demand(
          messages[at - 1].role === "assistant",
          "results in several messages",
        );
        return { result: { id: block.tool_use_id, text: block.content } };
      });
    });
    return {
      tools: tools?.map(({ name, input_schema }) => ({
        name,
        schema: input_schema,
      })),
      choice: choice?.name ?? choice?.type.replace("any", "required"),
      entries,
    };
  },
};
