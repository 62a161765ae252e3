import { BedrockRuntime } from "@aws-sdk/client-bedrock-runtime";
import { EventStreamCodec } from "@smithy/core/event-streams";
import { STOPS } from "./anthropic.js";
import { demand, objectOf, pieces, SIGNATURE } from "./common.js";

const usage = { inputTokens: 70, cacheReadInputTokens: 30, outputTokens: 20 };
const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  Buffer.from,
);
const header = (value) => ({ type: "string", value });
const prompt = (text) => ({ role: "user", content: [{ text }] });

const unmarked = (blocks) => blocks.filter((block) => !block.cachePoint);

export const bedrock = {
  http2: true,
  client: (endpoint) =>
    new BedrockRuntime({
      endpoint,
      region: "us-east-1",
      credentials: { accessKeyId: "none", secretAccessKey: "none" },
      defaultsMode: "standard",
      maxAttempts: 1,
    }),
  request: (messages = [prompt("Hello")]) => ({ modelId: "m", messages }),
  prompt,
  ownChoice: { toolConfig: { tools: [], toolChoice: { any: {} } } },

  frame(event) {
    const [[type, payload]] = Object.entries(event);
    const headers = {
      ":message-type": header("event"),
      ":event-type": header(type),
      ":content-type": header("application/json"),
    };
    return codec.encode({
      headers,
      body: Buffer.from(JSON.stringify(payload)),
    });
  },

  whole({ text = "", calls, stop }) {
    const content = [
      { reasoningContent: { redactedContent: SIGNATURE } },
      { text },
      ...calls.map(({ id, name, args }) => ({
        toolUse: { toolUseId: id, name, input: objectOf(args) },
      })),
    ];
    return {
      output: { message: { role: "assistant", content } },
      stopReason: STOPS[stop] ?? stop,
      usage,
    };
  },

  events({ text, calls, stop }) {
    const blocks = [
      [undefined, [{ reasoningContent: { redactedContent: SIGNATURE } }]],
      [undefined, pieces(text).map((text) => ({ text }))],
      ...calls.map(({ id, name, args }) => [
        { toolUse: { toolUseId: id, name } },
        pieces(args).map((input) => ({ toolUse: { input } })),
      ]),
    ];
    return {
      body: [
        { messageStart: { role: "assistant" } },
        ...blocks.flatMap(([start, deltas], contentBlockIndex) => [
          ...(start
            ? [{ contentBlockStart: { contentBlockIndex, start } }]
            : []),
          ...deltas.map((delta) => ({
            contentBlockDelta: { contentBlockIndex, delta },
          })),
          { contentBlockStop: { contentBlockIndex } },
        ]),
      ],
      ending: [
        { messageStop: { stopReason: STOPS[stop] ?? stop } },
        { metadata: { usage } },
      ],
    };
  },

  read({ toolConfig, messages }) {
    const entries = messages.flatMap(({ role, content }, at) => {
      demand(content.length > 0, "an empty message");
      demand(role !== messages[at - 1]?.role, "roles that do not alternate");
      return unmarked(content).map(
        ({ text, toolUse: use, toolResult: result, reasoningContent }) => {
          demand(toolConfig || !use, "calls without a toolConfig");
          if (reasoningContent)
            return { signature: reasoningContent.redactedContent };
          if (use)
            return {
              call: { id: use.toolUseId, name: use.name, input: use.input },
            };
          if (result)
            return {
              result: { id: result.toolUseId, text: result.content[0].text },
            };
          return role === "user" ? { prompt: text } : { text };
        },
      );
    });
    const choice = toolConfig?.toolChoice;
    return {
      tools:
        toolConfig &&
        unmarked(toolConfig.tools).map(({ toolSpec }) => ({
          name: toolSpec.name,
          schema: toolSpec.inputSchema.json,
        })),
      choice: choice?.tool?.name ?? (choice?.any && "required"),
      entries,
    };
  },
};
