import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { PROVIDERS, SHOP } from "./shop.js";

const SDKS = {
  openai: {
    from: `import OpenAI from "openai";`,
    client: "new OpenAI()",
    message: "OpenAI.ChatCompletionMessageParam",
    event: "OpenAI.ChatCompletionChunk",
    body: "OpenAI.ChatCompletionCreateParamsNonStreaming",
    request: `model: "m", messages`,
    literal: `model: "m", messages: [{ role: "user", content: "Hi" }]`,
    send: "client.chat.completions.create",
  },
  "openai-responses": {
    from: `import OpenAI from "openai";`,
    client: "new OpenAI()",
    message: "OpenAI.Responses.ResponseInputItem",
    event: "OpenAI.Responses.ResponseStreamEvent",
    body: "OpenAI.Responses.ResponseCreateParamsNonStreaming",
    request: `model: "m", input: messages`,
    literal: `model: "m", input: "Hi", tools: [{ type: "tool_search" }]`,
    send: "client.responses.create",
  },
  anthropic: {
    from: `import Anthropic from "@anthropic-ai/sdk";`,
    client: "new Anthropic()",
    message: "Anthropic.MessageParam",
    event: "Anthropic.RawMessageStreamEvent",
    body: "Anthropic.MessageCreateParamsNonStreaming",
    request: `model: "m", max_tokens: 9, messages`,
    literal: `model: "m", max_tokens: 9, messages: [{ role: "user", content: "Hi" }]`,
    send: "client.messages.create",
    more: `await run({ client: client.beta, request: { model: "m", max_tokens: 9, messages: [], betas: [] }, context });`,
  },
  gemini: {
    from: `import { GoogleGenAI, type Content, type GenerateContentParameters, type GenerateContentResponse } from "@google/genai";`,
    client: "new GoogleGenAI({})",
    message: "Content",
    event: "GenerateContentResponse",
    body: "GenerateContentParameters",
    request: `model: "m", contents: messages`,
    literal: `model: "m", contents: "Hi", config: { temperature: 0 }`,
    send: "client.models.generateContent",
    fields: "config: { ...fields }",
    stream: `await client.models.generateContentStream({ model: "m", contents: messages })`,
  },
  "gemini-interactions": {
    from: `import { GoogleGenAI, type Interactions } from "@google/genai";`,
    client: "new GoogleGenAI({})",
    message: "Interactions.Step",
    event: "Interactions.InteractionSSEEvent",
    body: "Interactions.CreateModelInteractionParamsNonStreaming",
    request: `model: "m", input: messages`,
    literal: `model: "m", input: [{ type: "text", text: "Hi" }], store: false`,
    send: "client.interactions.create",
  },
  bedrock: {
    from: `import { BedrockRuntime, type ConverseCommandInput, type ConverseStreamOutput, type Message } from "@aws-sdk/client-bedrock-runtime";`,
    client: "new BedrockRuntime()",
    message: "Message",
    event: "ConverseStreamOutput",
    body: "ConverseCommandInput",
    request: `modelId: "m", messages`,
    literal: `modelId: "m", messages: [{ role: "user", content: [{ text: "Hi" }] }]`,
    send: "client.converse",
    stream: `(await client.converseStream({ modelId: "m", messages })).stream ?? []`,
  },
};

const usage = (id, sdk) => `${sdk.from}
import { dispatchAll } from "./generated/tools/index.js";
import { createAccumulator, formatResults, parseResponse, run, toolOptions } from "./generated/tools/${id}.js";

type Described<Value> = 0 extends 1 & Value ? false : [Value] extends [never] ? false : true;

export async function main() {
  const client = ${sdk.client};
  const context = { shop: { ran: [] } };
  const messages: ${sdk.message}[] = [];
  for (const fields of [toolOptions({ choice: { name: "refund" }, cache: "1h" }), toolOptions({ only: ["orders"] })]) {
    const turn = parseResponse(await ${sdk.send}({ ${sdk.request}, ${sdk.fields ?? "...fields"} }));
    messages.push(...turn.messages, ...formatResults(await dispatchAll(turn.calls, { context })));
    true satisfies Described<(typeof turn.messages)[number]>;
  }

  const accumulator = createAccumulator<${sdk.event}>((event) => {
    if (event.type === "call_delta" && event.name === "refund") event.partial.cents satisfies number | undefined;
  });
  const loose = createAccumulator();
  for await (const event of ${sdk.stream ?? `await ${sdk.send}({ ${sdk.request}, stream: true })`}) {
    accumulator.push(event);
    loose.push(event);
  }
  const streamed = accumulator.finish().messages;
  messages.push(...streamed, ...loose.finish().messages);
  true satisfies Described<(typeof streamed)[number]>;

  const outcome = await run({ client, request: { ${sdk.literal} }, context, stream: true, signal: AbortSignal.abort() });
  messages.push(...outcome.messages);
  outcome.messages.push(...messages);
  true satisfies Described<(typeof outcome.messages)[number]>;
  for (const call of outcome.pending) if (call.name === "refund") call.arguments.cents satisfies number;

  const typed = await run({ client: (body: ${sdk.body}) => ${sdk.send}(body), request: { ${sdk.request} }, context });
  const untyped = await run({
    client: (body, { signal }) => fetch("/", { body: JSON.stringify(body), signal: signal ?? null }).then((reply) => reply.json()),
    request: { ${sdk.request}, anything: 1 },
    context,
    approve: (call) => call.name === "refund" && call.arguments.cents < 100,
  });
  const unknown = await run({ client: async (body: unknown) => body, request: { ${sdk.request} }, context });
  messages.push(...typed.messages, ...untyped.messages, ...unknown.messages);
  ${sdk.more ?? ""}

  // @ts-expect-error no such field
  await run({ client, request: { ${sdk.request}, temprature: 0 }, context });
  // @ts-expect-error no such tool
  await run({ client, request: { ${sdk.request} }, context, choice: { name: "refnud" } });
  // @ts-expect-error no such group
  toolOptions({ only: ["order"] });
  // @ts-expect-error the tools need their context
  await run({ client, request: { ${sdk.request} } });
  // @ts-expect-error no client of this provider
  await run({ client: { other: 1 }, request: { ${sdk.request} }, context });
}
`;

test.each([{}, { exactOptionalPropertyTypes: true, erasableSyntaxOnly: true }])(
  "all six fit their SDKs with no cast, under %j",
  async (options) => {
    const files = PROVIDERS.map((id) => [
      `src/use-${id}.ts`,
      usage(id, SDKS[id]),
    ]);
    const scratch = project(
      { "src/tools.ts": SHOP, ...Object.fromEntries(files) },
      options,
    );
    await scratch.generate(...PROVIDERS);
    expect(scratch.compile()).toBe("");
  },
);
