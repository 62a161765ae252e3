import { join } from "node:path";
import fc from "fast-check";
import * as prettier from "prettier";
import { expect, test } from "vitest";
import { printData } from "../../src/emit/print/data.js";
import { PROVIDER_IDS } from "../../src/providers/index.js";
import { OUT, project } from "../support/project.js";

const SOURCE = `/** Finds "it" – d'accord; 寿司 too.
 * @tool
 * @label Finding {q};
 * @group a'b */
export function find(q: string, /** @pattern ^"x'$ */ code: string, when: Date | [number, string], levels?: (1 | 2 | 3)[]) { return [q, code, when, levels]; }`;

test.each([
  ["no settings", {}, {}, PROVIDER_IDS],
  ["imports without extensions", {}, { module: "preserve" }, PROVIDER_IDS],
  [
    "tabs, single quotes and no semicolons",
    { ".prettierrc": { useTabs: true, semi: false, singleQuote: true } },
    {},
    ["openai"],
  ],
  [
    "an editorconfig and overrides",
    {
      ".editorconfig":
        "[*]\nindent_size = 4\nend_of_line = crlf\nmax_line_length = 120",
      ".prettierrc": {
        overrides: [
          {
            files: "*.json",
            options: { bracketSpacing: false, objectWrap: "collapse" },
          },
        ],
      },
    },
    {},
    ["mcp"],
  ],
])(
  "the output passes Prettier's check with %s, and still works",
  async (_, files, options, providers) => {
    const p = project({ "src/tools.ts": SOURCE, ...files }, options);
    const { files: written } = await p.generate(...providers);
    for (const { path, text } of written.filter(
      (file) => !file.path.endsWith(".gitattributes"),
    )) {
      const filepath = join(p.dir, OUT, path);
      const settings = await prettier.resolveConfig(filepath, {
        editorconfig: true,
      });
      expect(await prettier.format(text, { ...settings, filepath }), path).toBe(
        text,
      );
    }
    expect(p.compile()).toBe("");
    const { parseArguments } = await p.load();
    expect(
      parseArguments("find", { q: "", code: `"x'`, when: [1, ""] }).ok,
    ).toBe(true);
  },
);

test("a long catalog has a line a tool, loses nothing, and compiles", async () => {
  const tools = Array.from(
    { length: 1100 },
    (_, i) =>
      `/** It's "${i}";\u2028 */\n`.replace(" */", " @tool */") +
      `export function t${i}(a: { __proto__: string; n${i}: 1 }) { return a; }`,
  );
  const p = project({
    "src/tools.ts": tools.join("\n"),
    ".prettierrc": { singleQuote: true, semi: false },
  });
  const { catalogs } = await p.generate("openai", "gemini");
  const out = await p.load("openai", "gemini");
  for (const [id, catalog] of catalogs) {
    expect(p.read(`${OUT}/${id}.ts`).split("\n").length).toBeLessThan(1200);
    expect(JSON.stringify(out[id].tools)).toBe(JSON.stringify(catalog.tools));
  }
  expect(p.compile()).toBe("");
});

test("JSON is printed as Prettier prints it", async () => {
  const layouts = fc.record({
    printWidth: fc.integer({ min: 20, max: 100 }),
    useTabs: fc.boolean(),
    bracketSpacing: fc.boolean(),
    objectWrap: fc.constantFrom("preserve", "collapse"),
  });
  const values = fc.oneof(
    fc.jsonValue({
      stringUnit: "grapheme-ascii",
      maxDepth: 4,
      depthSize: "large",
    }),
    fc.array(fc.array(fc.integer(), { size: "medium" })),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(values), layouts, async (value, options) => {
      const layout = {
        syntax: "json",
        width: options.printWidth,
        indent: options.useTabs ? "\t" : "  ",
        indentWidth: 2,
        padding: options.bracketSpacing ? " " : "",
      };
      const text = `${printData({ value }, layout)}\n`;
      expect(await prettier.format(text, { ...options, parser: "json" })).toBe(
        text,
      );
    }),
    { seed: 1, numRuns: 200 },
  );
});
