import { beforeAll, expect, test } from "vitest";
import { call, calling, saying, WIRES } from "../conversation/wires/index.js";
import { project } from "../support/project.js";
import { validator } from "../support/schemas.js";
import { PRELUDE, randomTools } from "./random-results.js";

const tools = randomTools(13, 120);
const PROVIDERS = [...Object.keys(WIRES), "mcp", "ai-sdk"];
const p = project(
  {
    "src/tools.ts": [
      PRELUDE,
      ...tools.map(({ source }) => source),
      `/** All of them. @tool */\nexport async function all() { return { ${tools.map(({ name }) => `${name}: await ${name}()`)} }; }`,
      `/** Fails. @tool */\nexport function fails() { throw Object.assign(new Error("SECRET"), { sql: "SECRET" }); }`,
    ].join("\n\n"),
  },
  { experimentalDecorators: true },
);
let out;
beforeAll(async () => {
  await p.generate(...PROVIDERS);
  out = await p.load(...PROVIDERS);
});

/** The recipes of the tools whose part of `seen` leaks or lacks something. */
const faultsIn = (seen) =>
  tools.flatMap(({ recipe }, i) => {
    const text = JSON.stringify(seen[i]);
    return /SECRET/.test(text) || !/shown/.test(text)
      ? `${recipe}: ${text}`
      : [];
  });

test.each(Object.entries(WIRES))(
  "%s: requests, events and the outcome",
  async (id, wire) => {
    const calls = [...tools, { name: "fails" }].map(({ name }) =>
      call(`c_${name}`, name),
    );
    const turns = [calling(...calls), saying("Done.")];
    const [bodies, events] = [[], []];
    const outcome = await out[id].run({
      client: (body) => wire.whole(turns[bodies.push(body) - 1]),
      request: wire.request(),
      onEvent: (event) => events.push(event),
    });
    const { results } = outcome;
    expect(faultsIn(results)).toEqual([]);
    const sent = JSON.stringify(bodies[1]);
    expect(sent.match(/shown/g)).toEqual(
      JSON.stringify(results).match(/shown/g),
    );
    const copies = [
      structuredClone(outcome),
      results.map((result) => ({ ...result })),
    ];
    expect(JSON.stringify([bodies, events, outcome, copies])).not.toContain(
      "SECRET",
    );
    const stored = JSON.parse(JSON.stringify(results));
    expect(out[id].formatResults(stored)).toEqual(
      out[id].formatResults(results),
    );
  },
);

test("MCP: text, and data that fits its schema", async () => {
  const answers = await Promise.all(
    tools.map(({ name }) => out.mcp.callTool({ name })),
  );
  expect(faultsIn(answers)).toEqual([]);
  const misfits = tools.filter(({ name }, i) => {
    const { outputSchema = true } = out.mcp.tools.find(
      (tool) => tool.name === name,
    );
    return (
      answers[i].isError ||
      !validator(outputSchema)(answers[i].structuredContent)
    );
  });
  expect(misfits).toEqual([]);
});

test("the AI SDK: what code receives fits its schema, and is what the model sees", async () => {
  const made = out["ai-sdk"].createTools();
  const outputs = await Promise.all(
    tools.map(({ name }) =>
      made[name].execute({}, { toolCallId: name, messages: [] }),
    ),
  );
  expect(faultsIn(outputs)).toEqual([]);
  expect(
    tools.map(
      ({ name }, i) => made[name].toModelOutput({ output: outputs[i] }).value,
    ),
  ).toEqual(outputs);
  const schemas = tools.map(({ name }) => made[name].outputSchema?.jsonSchema);
  expect(schemas.filter(Boolean).length).toBeGreaterThan(50);
  expect(
    tools.filter((_, i) => !validator(schemas[i] ?? true)(outputs[i])),
  ).toEqual([]);
});

test("toolwright call", () => {
  const { stdout, stderr } = p.cli("call", "all");
  expect(stderr).not.toContain("SECRET");
  expect(faultsIn(Object.values(JSON.parse(stdout)))).toEqual([]);
});

test("Responses: each output fits its schema, and a program gets JSON for a failure", async () => {
  const { tools: catalog, formatResults } = out["openai-responses"];
  const described = catalog.filter(({ output_schema }) => output_schema);
  const results = await out.dispatchAll(
    described.map(({ name }) => ({ id: name, name, arguments: {} })),
  );
  const outputs = formatResults(results).map(({ output }) =>
    JSON.parse(output),
  );
  expect(described.length).toBeGreaterThan(50);
  expect(
    described.filter(
      ({ output_schema }, i) => !validator(output_schema)(outputs[i]),
    ),
  ).toEqual([]);

  const failed = {
    id: "1",
    name: described[0].name,
    ok: false,
    error: { kind: "failed", message: "No." },
  };
  const echo = { caller: { type: "program", caller_id: "p" } };
  expect(
    formatResults([failed, { ...failed, echo }]).map(({ output }) => output),
  ).toEqual(["Error: No.", '{"error":"No."}']);
});
