import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { readBothWays } from "../support/both-ways.js";
import { filesOf, readCases } from "../support/cases.js";
import { project } from "../support/project.js";
import { expectOpenAiStrict, validator } from "../support/schemas.js";

// What a case may expect:
// takes: arguments that arrive as sent, or `{ sent, gives }` with what the function returns.
// strict: the same in OpenAI's strict form, or false if the tool cannot be strict.
// refuses: what schema and parser both refuse.  parserRefuses: what only the parser can.
// schema: part of the natural schema.  shows, hides: text in the catalog.
// context: what the caller supplies.

function casesIn(folder, argumentsOf, schemaOf) {
  const pair = (each) =>
    each?.sent === undefined
      ? [argumentsOf(each), each]
      : [argumentsOf(each.sent), each.gives];
  return readCases(join(import.meta.dirname, "cases", folder), folder).map(
    ({
      takes = [],
      strict = [],
      refuses = [],
      parserRefuses = [],
      schema,
      ...rest
    }) => ({
      takes: takes.map(pair),
      strict: strict && strict.map(pair),
      refuses: refuses.map(argumentsOf),
      parserRefuses: parserRefuses.map(argumentsOf),
      schema: schema && schemaOf(schema),
      shows: [],
      hides: [],
      ...rest,
    }),
  );
}

const same = (value) => value;
const cases = [
  ...casesIn(
    "types",
    (v) => ({ v }),
    (v) => ({ properties: { v } }),
  ),
  ...casesIn("declarations", same, same),
];

const STRICTEST = {
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  noUnusedParameters: true,
  noPropertyAccessFromIndexSignature: true,
  noImplicitReturns: true,
  noFallthroughCasesInSwitch: true,
};
const all = project(filesOf(cases), STRICTEST);
let out;

beforeAll(async () => {
  await all.generate("openai", "anthropic", "gemini", "mcp");
  out = await all.load("openai", "anthropic", "gemini");
});

test("the output compiles", () => {
  expect(all.compile()).toBe("");
});

test("the command line, with its own copy of the compiler, reads the same", () => {
  const providers = "openai,anthropic,gemini,mcp";
  expect(all.cli("check", "--providers", providers).status).toBe(0);
});

describe.each(cases)("$title", (each) => {
  const send = (args) =>
    out.dispatch(
      { id: "1", name: each.name, arguments: JSON.stringify(args) },
      { context: each.context },
    );
  const natural = () =>
    out.anthropic.tools.find(({ name }) => name === each.name);

  async function expectTaken(pairs, schema) {
    for (const [sent, received] of pairs) {
      expect(validator(schema)(sent), JSON.stringify(schema)).toBe(true);
      const result = await send(sent);
      expect(result.ok ? result.value : result.error).toStrictEqual(received);
    }
  }

  test("natural form", async () => {
    const schema = natural().input_schema;
    expect(schema).toMatchObject(each.schema ?? { type: "object" });
    for (const text of each.shows)
      expect(JSON.stringify(natural())).toContain(text);
    for (const text of each.hides)
      expect(JSON.stringify(natural())).not.toContain(text);
    await expectTaken(each.takes, schema);
    await expectTaken(
      each.takes,
      out.gemini.tools[0].functionDeclarations.find(
        ({ name }) => name === each.name,
      ).parametersJsonSchema,
    );
    expect(each.refuses.filter((args) => validator(schema)(args))).toEqual([]);
    for (const args of [...each.refuses, ...each.parserRefuses])
      expect((await send(args)).error?.kind, JSON.stringify(args)).toBe(
        "invalid_arguments",
      );
  });

  test("strict form", async () => {
    const { strict, parameters } = out.openai.tools.find(
      (tool) => tool.function.name === each.name,
    ).function;
    expect(strict).toBe(each.strict !== false);
    if (!strict) return;
    expectOpenAiStrict(parameters);
    await expectTaken(each.strict, parameters);
  });
});

// Alone, most cases take the shortcut of loading only what their signatures need.
test("each case gives the same bytes alone, by shortcut or not, and the same schema in company", async () => {
  for (const { files, name, title } of cases) {
    const alone = project(files, {
      lib: ["es2022"],
      types: title.endsWith("URL") ? ["node"] : [],
    });
    const quick = await readBothWays(alone);
    expect(quick.catalogs.get("anthropic").tools, title).toEqual(
      out.anthropic.tools.filter((tool) => tool.name === name),
    );
  }
});
