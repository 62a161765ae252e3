import { expect, test } from "vitest";
import { project } from "../support/project.js";

const tool = (name, tags) =>
  `/**\n * Finds.\n * @tool\n * ${tags}\n */\nexport function ${name}(where: Where) { return where; }\n`;
const WHERE =
  "interface Where { zip?: string; street?: string; city?: string; near?: Where }\n";

test("the rule holds for its own tool alone, though others take the same type", async () => {
  const p = project({
    "src/tools.ts":
      WHERE +
      tool("free", "") +
      tool("strict", "@requireAny zip, street + city") +
      tool("other", "@requireAny city"),
  });
  await p.generate("openai");
  expect(p.compile()).toBe("");
  const { parseArguments } = await p.load();
  const calls = [{}, { city: "a" }, { zip: "1", near: {} }];
  const verdicts = (name) => calls.map((args) => parseArguments(name, args).ok);
  expect(["free", "strict", "other"].map(verdicts)).toEqual([
    [true, true, true],
    [false, false, true],
    [false, true, false],
  ]);
});

test("a tag that cannot take effect is an error", async () => {
  const { diagnostics } = await project({
    "src/tools.ts":
      WHERE +
      tool("a", "@requireAny zip, cty") +
      tool("b", "@requireAny zip or city") +
      tool("c", "@requireAny zip\n * @requireAny city") +
      "/** Finds. @tool */\nexport function d(/** @requireAny zip */ where: Where) {}",
  }).inspect();
  expect(diagnostics.map(({ message }) => message)).toEqual([
    "@requireAny names cty, which is no argument of this tool.",
    "@requireAny needs the names of arguments.",
    "A tool can have only one @requireAny.",
    "@requireAny has no effect here.",
  ]);
});
