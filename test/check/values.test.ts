import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.js";

test("bounds that nothing can meet and defaults that break them are errors on their lines", async () => {
  const source = fs.readFileSync(
    join(import.meta.dirname, "fixtures/bounds.txt"),
    "utf8",
  );
  const expected = source
    .split("\n")
    .map((text, index) => [index + 1, / \/\/ error: (.*)/.exec(text)?.[1]])
    .filter(([, words]) => words)
    .map(([line, words]) => [line, "error", expect.stringContaining(words)]);
  const { diagnostics } = await project({ "src/tools.ts": source }).inspect();
  const found = diagnostics.map(({ at, severity, message }) => [
    at.line,
    severity,
    message,
  ]);
  expect(found.sort((a, b) => a[0] - b[0])).toEqual(expected);
});

test("a package's default that its type refuses does not stop the build", async () => {
  const { diagnostics } = await project({
    "node_modules/sdk/package.json": { types: "index.d.ts" },
    "node_modules/sdk/index.d.ts": `export interface Options { /** @default "none" */ retries?: number }`,
    "src/tools.ts": `import type { Options } from "sdk";\n/** Sends. @tool */\nexport function send(options: Options) {}`,
  }).inspect();
  expect(diagnostics).toEqual([]);
});
