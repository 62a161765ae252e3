import fs from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { beforeEach, describe, expect, test } from "vitest";
import { serve } from "../conversation/server.js";
import { calling, saying, WIRES } from "../conversation/wires/index.js";
import { numbered, SURFACES } from "../hooks/surfaces.js";
import { project } from "../support/project.js";

const source = join(import.meta.dirname, "fixtures/surfaces.txt");
const app = project(
  { "src/tools.ts": fs.readFileSync(source, "utf8") },
  { experimentalDecorators: true },
);
const providers = ["openai", "anthropic", "mcp", "ai-sdk"];
await app.generate(...providers);
const out = await app.load(...providers);

const context = { token: "SECRET" };
const ASKING = [
  ["note", { text: "hi", tags: [{ key: "k" }] }],
  ["upload", { name: "a" }],
];
const OTHERS = [
  ["checked", { n: 1 }],
  ["find", {}],
  ["crash", {}],
  ["steps", {}],
  ["settle", {}],
];
const SHOWN = [{ text: "hi", tags: [{ key: "k" }], size: 2 }, { name: "a" }];

async function run(pairs, options) {
  const wire = WIRES.anthropic;
  const { client } = await serve(wire, [
    calling(...numbered(pairs)),
    saying("Done."),
  ]);
  return out.anthropic.run({
    client,
    request: wire.request(),
    context,
    ...options,
  });
}

let ran;
beforeEach(() => {
  ran = globalThis.ran = [];
});

describe.each([
  ["own tools", "", () => ({})],
  [
    "through asTools",
    "x_",
    () => ({ only: [], extraTools: out.asTools({ context, prefix: "x_" }) }),
  ],
])("%s", (_, prefix, offer) => {
  const named = (pairs) => pairs.map(([name, args]) => [prefix + name, args]);

  test.each(["dispatch", "anthropic", "mcp", "ai-sdk"])(
    "%s shows no secret",
    async (surface) => {
      const events = [];
      const seen = await SURFACES[surface](out, named([...ASKING, ...OTHERS]), {
        ...offer(),
        context,
        approve: () => true,
        onEvent: (event) => events.push(event),
      });
      expect(ran).toEqual(["SECRET", "SECRET"]);
      expect(events).toContainEqual(
        expect.objectContaining({ type: "progress", value: { name: "A" } }),
      );
      expect(JSON.stringify([seen, events])).not.toContain("SECRET");
    },
  );

  test("a pending call shows its parsed arguments, less the hidden ones", async () => {
    const { pending } = JSON.parse(
      JSON.stringify(await run(named(ASKING), offer())),
    );
    expect(pending.map((call) => call.arguments)).toEqual(SHOWN);
  });

  test("an outcome holds no secret, even from a result that was brought", async () => {
    const external = {
      c0: { name: "A", hash: "SECRET" },
      c1: new Error("SECRET"),
    };
    const paused = await run(
      named([["locate", {}], ["locate", {}], ...OTHERS]),
      offer(),
    );
    const outcome = await run([], {
      ...offer(),
      external,
      request: WIRES.anthropic.request(paused.messages),
    });
    expect(outcome.results).toHaveLength(2 + OTHERS.length);
    expect(JSON.stringify(outcome)).not.toContain("SECRET");
  });
});

test("an MCP client is asked about a call without its hidden arguments", async () => {
  const info = { name: "test", version: "1" };
  const server = new McpServer(info);
  out.mcp.register(server, { context });
  const client = new Client(info, { capabilities: { elicitation: {} } });
  const asked = [];
  client.setRequestHandler("elicitation/create", ({ params }) => {
    asked.push(JSON.parse(params.message.replace(/^.*/, "")));
    return { action: "accept" };
  });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  await client.connect(near);
  for (const [name, args] of ASKING)
    await client.callTool({ name, arguments: args });
  await client.close();
  expect(asked).toEqual(SHOWN);
});
