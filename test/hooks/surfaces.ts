// Each way to run tools, behind one signature. Given `[name, arguments]` pairs
// as one turn, it gives the tools that were `offered` and what the model is `told`.
import { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { generateText, isStepCount } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { onTestFinished } from "vitest";
import { serve } from "../conversation/server.js";
import { call, calling, saying, WIRES } from "../conversation/wires/index.js";

const INFO = { name: "shop", version: "1" };

export const numbered = (pairs) =>
  pairs.map(([name, args], at) => call(`c${at}`, name, args));

async function byDispatch(out, pairs, options) {
  const calls = numbered(pairs).map(({ args, ...rest }) => ({
    ...rest,
    arguments: args,
  }));
  const results = await out.dispatchAll(calls, options);
  const { tools } = out.anthropic.toolOptions(options);
  return {
    offered: tools.map((tool) => ({ ...tool, schema: tool.input_schema })),
    sent: tools,
    told: out.openai.formatResults(results).map(({ content }) => content),
  };
}

const byRun = (id) => async (out, pairs, options) => {
  const replies = [calling(...numbered(pairs)), saying("Done.")];
  const { client, requests } = await serve(WIRES[id], replies);
  await out[id].run({ client, request: WIRES[id].request(), ...options });
  const results = requests[1]?.entries.flatMap(({ result }) => result ?? []);
  return {
    offered: requests[0].tools,
    sent: requests[0].body,
    told: results?.map(({ text }) => text),
  };
};

/** An official client, connected in memory to a server that `setUp` prepares. */
export async function connectInMemory(setUp, server = new McpServer(INFO)) {
  setUp(server);
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client(INFO);
  await server.connect(far);
  await client.connect(near);
  onTestFinished(() => client.close());
  return client;
}

async function byMcp(out, pairs, options) {
  const client = await connectInMemory((server) =>
    out.mcp.register(server, options),
  );
  const { tools } = await client.listTools();
  const answer = ([name, args = {}]) =>
    client.callTool({ name, arguments: args }).then(
      ({ content }) => content[0].text,
      ({ message }) => message,
    );
  return {
    offered: tools.map((tool) => ({ ...tool, schema: tool.inputSchema })),
    sent: tools,
    told: await Promise.all(pairs.map(answer)),
  };
}

export function mockModel(pairs) {
  const content = numbered(pairs).map(({ id, name, args }) => ({
    type: "tool-call",
    toolCallId: id,
    toolName: name,
    input: args,
  }));
  const model = new MockLanguageModelV4({
    doGenerate: async () => ({
      content: model.doGenerateCalls.length > 1 ? [] : content,
      finishReason: { unified: "tool-calls" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    }),
  });
  return model;
}

async function byAiSdk(out, pairs, options) {
  const model = mockModel(pairs);
  const tools = out["ai-sdk"].createTools(options);
  await generateText({ model, prompt: "Hi", tools, stopWhen: isStepCount(2) });
  const [first, second] = model.doGenerateCalls;
  const parts = second?.prompt.at(-1).content;
  return {
    offered: first.tools.map((tool) => ({ ...tool, schema: tool.inputSchema })),
    sent: first.tools,
    told: parts
      ?.toSorted((a, b) => a.toolCallId.localeCompare(b.toolCallId))
      .map(({ output }) => output.value),
  };
}

export const SURFACES = {
  dispatch: byDispatch,
  ...Object.fromEntries(Object.keys(WIRES).map((id) => [id, byRun(id)])),
  mcp: byMcp,
  "ai-sdk": byAiSdk,
};
