// Run by `npm run test:llama`, with llama.cpp's `llama-server` on the PATH.
import fs from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { WIRES } from "../conversation/wires/index.js";
import { project, ROOT } from "../support/project.js";
import { ANSWER } from "./model.js";
import { startLlama } from "./server.js";

const APIS = ["openai", "openai-responses", "anthropic"];

/** Loads the tools of a file or a folder, for the three APIs. */
async function load(path, target) {
  const scratch = project({});
  const filter = (file) => !file.endsWith("generated");
  fs.cpSync(join(ROOT, path), join(scratch.dir, target), {
    recursive: true,
    filter,
  });
  await scratch.generate(...APIS);
  return scratch.load(...APIS);
}

const desk = await load("examples/support-desk/src", "src");
const awkward = await load("test/llama/awkward-tools.txt", "src/tools.ts");
const NAMES = desk.openai.tools.map((tool) => tool.function.name);

const llama = await startLlama();
afterAll(llama.stop);

/** The server may close an idle connection just as the client uses it again. */
const clientOf = (id) =>
  WIRES[id]
    .client(id === "anthropic" ? llama.url : `${llama.url}/v1`)
    .withOptions({ defaultHeaders: { connection: "close" } });

/** A forced call, its result and the answer. Gives what became of the call. */
async function converse(id, provider, options) {
  const limit = id === "openai-responses" ? "max_output_tokens" : "max_tokens";
  const reached = new Set();
  const { stop, text, results, usage } = await provider.run({
    client: clientOf(id),
    request: { ...WIRES[id].request(), [limit]: 4000 },
    choice: "required",
    parallel: false,
    approve: () => true,
    // The functions are not under test, so nothing reads the context.
    context: new Proxy({}, { get: () => ({}) }),
    choices: { agents: ["frontline", "warehouse"] },
    middleware: [
      (call) => {
        reached.add(call.id);
        throw new Error("Not run.");
      },
    ],
    ...options,
  });
  expect([llama.grammarFaults(), stop, text]).toEqual([[], "end", ANSWER]);
  expect(usage.output).toBeGreaterThan(0);
  // Its Messages API ignores the switch for one call a turn.
  expect(results.length).toBeLessThan(id === "anthropic" ? 10 : 2);
  const [first] = results;
  return {
    name: first.name,
    fate: reached.has(first.id) ? "parsed" : first.error.kind,
  };
}

describe.each(
  APIS.flatMap((id) => [false, true].map((stream) => ({ id, stream }))),
)("$id, stream: $stream", ({ id, stream }) => {
  test("takes the desk's whole catalog", async () => {
    const { name, fate } = await converse(id, desk[id], {
      stream,
      cache: "5m",
    });
    expect(NAMES).toContain(name);
    expect(["parsed", "invalid_arguments"]).toContain(fate);
  });

  test("calls each of the desk's tools", async () => {
    const fates = [];
    for (const name of NAMES) {
      const call = await converse(id, desk[id], { stream, only: [name] });
      expect(call.name).toBe(name);
      fates.push(call.fate);
    }
    // A random value may break a rule that the grammar lacks, such as a format.
    const refused = fates.filter((fate) => fate !== "parsed");
    expect(refused.filter((fate) => fate !== "invalid_arguments")).toEqual([]);
    expect(refused.length).toBeLessThan(NAMES.length / 2);
  });

  test.each([
    ["patterns", "parsed"],
    ["loose_patterns", "invalid_arguments"],
    ["own_patterns", expect.stringMatching(/parsed|invalid_arguments/)],
    ["bounds", "parsed"],
  ])("compiles the grammar of %s", async (name, fate) => {
    expect(await converse(id, awkward[id], { stream, only: [name] })).toEqual({
      name,
      fate,
    });
  });
});

test("the server's log does show a pattern that it cannot compile", async () => {
  const properties = { id: { type: "string", pattern: "^\\d+$" } };
  const tools = [
    {
      type: "function",
      function: { name: "raw", parameters: { type: "object", properties } },
    },
  ];
  await clientOf("openai")
    .chat.completions.create({
      ...WIRES.openai.request(),
      tools,
      max_tokens: 1,
    })
    .catch(() => undefined);
  await expect.poll(llama.grammarFaults).not.toEqual([]);
});
