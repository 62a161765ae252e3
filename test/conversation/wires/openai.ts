import OpenAI from "openai";
import { toStrictJsonSchema } from "openai/lib/transform";
import { demand, pieces, SIGNATURE, sse } from "./common.js";

const STOPS = { calls: "tool_calls", end: "stop", cut: "length" };
const usage = {
  prompt_tokens: 100,
  completion_tokens: 20,
  total_tokens: 120,
  prompt_tokens_details: { cached_tokens: 30 },
};

export function readFunction({ name, parameters, strict }) {
  if (strict) toStrictJsonSchema(structuredClone(parameters));
  return { name, schema: parameters };
}

export const openai = {
  client: (baseURL) => new OpenAI({ apiKey: "none", baseURL, maxRetries: 0 }),
  request: (messages = [{ role: "user", content: "Hello" }]) => ({
    model: "m",
    messages,
  }),
  prompt: (content) => ({ role: "user", content }),
  ownChoice: { tool_choice: "required" },
  frame: (event) => sse(event),

  whole({ text = null, calls, stop }) {
    const tool_calls = calls.map(({ id, name, args }) => ({
      id,
      type: "function",
      function: { name, arguments: args },
    }));
    const message = {
      role: "assistant",
      content: text,
      reasoning_content: SIGNATURE,
      tool_calls,
    };
    return {
      choices: [{ index: 0, message, finish_reason: STOPS[stop] ?? stop }],
      usage,
    };
  },

  events({ text, calls, stop }) {
    const deltas = [
      ...pieces(SIGNATURE).map((reasoning_content) => ({
        role: "assistant",
        reasoning_content,
      })),
      ...pieces(text).map((content) => ({ content })),
      ...calls
        .flatMap(({ id, name, args }, index) => [
          { index, id, type: "function", function: { name, arguments: "" } },
          ...pieces(args).map((piece) => ({
            index,
            function: { arguments: piece },
          })),
        ])
        .map((fragment) => ({ tool_calls: [fragment] })),
    ];
    return {
      body: deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
      ending: [
        {
          choices: [
            { index: 0, delta: {}, finish_reason: STOPS[stop] ?? stop },
          ],
        },
        { choices: [], usage },
      ],
    };
  },

  read({ tools, tool_choice: choice, messages }) {
    const entries = messages.flatMap((message) => {
      const { role, content, tool_calls: calls, tool_call_id: id } = message;
      if (role === "tool") return { result: { id, text: content } };
      if (role !== "assistant") return { prompt: content };
      demand(calls ? calls.length > 0 : content, "an empty assistant message");
      return [
        { signature: message.reasoning_content },
        ...(calls ? [] : [{ text: content }]),
        ...(calls ?? []).map(({ id, function: { name, arguments: json } }) => ({
          call: { id, name, input: JSON.parse(json) },
        })),
      ];
    });
    return {
      tools: tools?.map((tool) => readFunction(tool.function)),
      choice: choice?.function?.name ?? choice,
      entries,
    };
  },
};
