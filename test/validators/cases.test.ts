import fs from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { beforeAll, describe, expect, test } from "vitest";
import { filesOf, readCases } from "../support/cases.js";
import { project } from "../support/project.js";

const cases = readCases(join(import.meta.dirname, "cases"));
const schemas = fs.readFileSync(join(import.meta.dirname, "schemas.ts"));

const projectOf = (chosen) =>
  project(
    { ...filesOf(chosen), "src/schemas.ts": schemas },
    { experimentalDecorators: true },
  );

describe("rules that hold", () => {
  const working = cases.filter(({ error }) => !error);
  const app = projectOf(working);
  let out, diagnostics;
  beforeAll(async () => {
    ({ diagnostics } = await app.generate("anthropic"));
    out = await app.load("anthropic");
  }, 120_000);

  test("the output compiles, with no warning", () => {
    expect(diagnostics).toEqual([]);
    expect(app.compile()).toBe("");
  }, 120_000);

  test.each(working)("$title", async (each) => {
    const { name, schema = {}, shows = [], hides = [], takes, refuses } = each;
    const shown = out.anthropic.tools.find(
      (tool) => tool.name === name,
    ).input_schema;
    const text = JSON.stringify(shown);
    expect(new Ajv2020().validateSchema(shown)).toBe(true);
    expect(shown).toMatchObject(schema);
    for (const part of shows) expect(text).toContain(part);
    for (const part of hides) expect(text).not.toContain(part);

    const send = (args) =>
      out.dispatch({ id: "1", name, arguments: JSON.stringify(args) });
    for (const [args, received = args] of takes) {
      const { error, value } = await send(args);
      expect(error ?? value).toEqual(received);
    }
    for (const [args, words] of refuses)
      expect((await send(args)).error).toMatchObject({
        kind: "invalid_arguments",
        message: expect.stringContaining(
          words.includes(" or ") ? words : `- ${words}`,
        ),
      });
  });
});

describe("rules that stop the build", () => {
  const failing = cases.filter(({ error }) => error);
  let diagnostics;
  beforeAll(async () => {
    ({ diagnostics } = await projectOf(failing).inspect());
  }, 120_000);

  test.each(failing)("$title", ({ name, error }) => {
    expect(
      diagnostics.filter(({ message }) => message.startsWith(`In ${name},`)),
    ).toEqual([
      {
        severity: "error",
        message: expect.stringContaining(error),
        fix: expect.any(String),
        at: expect.objectContaining({ line: expect.any(Number) }),
      },
    ]);
  });
});
