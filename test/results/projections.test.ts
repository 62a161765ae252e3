import fs from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { project } from "../support/project.js";
import { validator } from "../support/schemas.js";

const CASE =
  /^\/\/ (shows|takes|fails) (.*)\n(export (?:async )?(?:function\*?|const) (\w+))/gm;

/** A fixture with a tool for each case, on the same lines. */
function fixture(name) {
  const text = fs.readFileSync(
    join(import.meta.dirname, `fixtures/${name}.txt`),
    "utf8",
  );
  const cases = Array.from(
    text.matchAll(CASE),
    ([, verb, expected, , tool]) => ({
      verb,
      expected,
      tool,
    }),
  );
  const files = {
    "src/tools.ts": text.replace(CASE, "/** A case. @tool */\n$3"),
  };
  return { cases, p: project(files, { experimentalDecorators: true }) };
}

describe.each(["types", "inference", "libraries"])("%s", (name) => {
  const { cases, p } = fixture(name);
  let generation;
  let out;
  beforeAll(async () => {
    generation = await p.generate("mcp");
    out = await p.load("mcp");
  });

  test("compile, with no warning, and are the same in the whole program", async () => {
    expect(generation.diagnostics).toEqual([]);
    expect(p.compile()).toBe("");
    const whole = await p.inspect(
      { providers: ["mcp"] },
      { wholeProgram: true },
    );
    expect(whole.files).toEqual(generation.files);
  });

  const entryOf = (tool) => out.mcp.tools.find((each) => each.name === tool);
  const casesOf = (kind) => cases.filter(({ verb }) => verb === kind);

  test("take no hidden argument", () => {
    const offered = casesOf("takes").map(({ tool }) =>
      Object.keys(entryOf(tool).inputSchema.properties).join(" "),
    );
    expect(offered).toEqual(casesOf("takes").map(({ expected }) => expected));
  });

  test.each(casesOf("shows"))(
    "$tool shows what it declares",
    async ({ expected, tool }) => {
      const { outputSchema } = entryOf(tool);
      const events = [];
      const answer = await out.mcp.callTool(
        { name: tool },
        { onEvent: (event) => events.push(event) },
      );
      expect(JSON.stringify(events)).not.toContain("SECRET");
      expect(answer.content).toEqual([{ type: "text", text: expected }]);
      expect(validator(outputSchema ?? true)(answer.structuredContent)).toBe(
        true,
      );
    },
  );
});

test("a result that would be sent empty stops the build", async () => {
  const { cases, p } = fixture("refused");
  const { diagnostics } = await p.inspect();
  expect(
    diagnostics
      .map(({ severity, message, fix }) => `${severity} ${message} ${fix}`)
      .toSorted(),
  ).toEqual(
    cases
      .toSorted((a, b) => (a.tool < b.tool ? -1 : 1))
      .map(({ tool, expected }) =>
        expect.stringMatching(`^error In ${tool}, .*${expected}`),
      ),
  );
});
