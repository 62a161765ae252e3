import fs from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { filesOf, readCases } from "../support/cases.js";
import { project } from "../support/project.js";
import { tool } from "../support/tool-source.js";

const cases = readCases(join(import.meta.dirname, "cases/errors"));
const all = project(
  { ...filesOf(cases), "toolwright.config.json": { context: ["tenantId"] } },
  { experimentalDecorators: true },
);
let generation;

beforeAll(async () => {
  generation = await all.inspect();
});

test("one run reports them all, and gives no files", () => {
  expect(generation.diagnostics.length).toBeGreaterThanOrEqual(cases.length);
  expect(generation.files).toEqual([]);
});

test.each(cases)("$title", ({ name, severity = "error", says, at }) => {
  const found = generation.diagnostics.find(
    (each) =>
      each.severity === severity && each.at.file.includes(`/src/${name}/`),
  );
  expect(`${found?.message} ${found?.fix}`).toMatch(says);
  const { file, line, column } = found.at;
  const text = fs.readFileSync(file, "utf8").split("\n")[line - 1];
  expect(text.slice(column - 1, column - 1 + at.length)).toBe(at);
});

test("a chain of references that is too long is an error, where it would lose its tags", async () => {
  const nest = (name, times, inner) =>
    `${name}<`.repeat(times) + inner + ">".repeat(times);
  const source = `/** @context */\ntype Id = string;\ntype One<T> = T;\ntype Many<T> = ${nest("One", 30, "T")};\n${tool(`export function t(id: ${nest("Many", 30, "Id")}) {}`)}`;
  const { diagnostics } = await project({ "src/tools.ts": source }).inspect();
  expect(diagnostics[0].message).toMatch(/more than 1000 references/);
});

test("a chain of aliases that overflows the compiler's stack is an error at the tool", async () => {
  const chain = Array.from(
    { length: 5000 },
    (_, i) => `type A${i} = A${i + 1};`,
  );
  const source = `${chain.join("\n")}\ntype A5000 = string;\n${tool("export function t(id: A0) {}")}`;
  const { diagnostics } = await project({ "src/tools.ts": source }).inspect();
  expect(diagnostics).toContainEqual(
    expect.objectContaining({
      fix: "Refer to the type at the end of the chain.",
      at: expect.objectContaining({ line: expect.any(Number) }),
    }),
  );
});

test("a part is left out with a warning wherever it is repeated", async () => {
  const part = "{ s: string; n?: -1n }";
  const source = tool(
    `export function t(x: {\none: ${part};\ntwo: ${part} }) {}`,
  );
  const { diagnostics } = await project({ "src/tools.ts": source }).inspect();
  expect(diagnostics.map(({ at }) => at.line)).toEqual([5, 6]);
});

test("a fault is reported wherever it is repeated, in the order of the source", async () => {
  const part = "{ /** @minimum 1 */ s: string }";
  const source = `/** A. @tool */\nexport function a(x: {\none: ${part};\ntwo: ${part} }) {}\n/** B. @tool */\nfunction b() {}`;
  const { diagnostics } = await project({ "src/tools.ts": source }).inspect();
  expect(diagnostics.map(({ at }) => at.line)).toEqual([3, 4, 5]);
});

test.each([
  ['{"m": 1}', /`n` is missing.*`m` is not a known key/],
  ['{"n": "1"}', /had to read JSON out of a string/],
  ['{"n": 0}', /at least 1/],
])("the example %s is held against the decoder", async (example, pattern) => {
  const source = tool(
    "export function t(/** @minimum 1 */ n: number) {}",
    `@example ${example}`,
  );
  const { diagnostics } = await project({ "src/tools.ts": source }).inspect();
  expect(diagnostics.map(({ message }) => message).join()).toMatch(pattern);
});

test.each([
  ["parameter", "(done: () => void) => void", "`done`"],
  ["result", "() => Missing", "`Missing`"],
])(
  "a %s that a package declares is reported at the tool",
  async (_, type, words) => {
    const { diagnostics } = await project({
      "node_modules/kit/package.json": { name: "kit", types: "index.d.ts" },
      "node_modules/kit/index.d.ts": `export declare function make(): ${type};`,
      "src/tools.ts": `import { make } from "kit";\n${tool("export const t = make();")}`,
    }).inspect();
    expect(diagnostics).toMatchObject([
      {
        message: expect.stringContaining(words),
        at: { file: expect.stringMatching(/src\/tools\.ts$/) },
      },
    ]);
  },
);
