import { RunContext, tool } from "@openai/agents-core";
import { Ajv } from "ajv";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { OUT, project } from "../support/project.js";

const trips = project({
  "src/tools.ts": `
    /** Book a call.
     * @tool */
    export function book(at: Date, minutes = 30) { return +at + minutes; }
    /** Plan a route.
     * @tool */
    export function route(stops: { "map pin": [string, number] }[]) { return stops; }
    /** Change a trip.
     * @tool */
    export function change(id: string, note?: string | null, costs?: Record<string, number>) { return [id, note, costs]; }
    /** Keep anything.
     * @tool */
    export function keep(data: unknown) { return data; }
    console.info("The tools are loaded.");`,
  "src/main.ts": `
    import { tool } from "@openai/agents-core";
    import { schemas } from "./generated/tools/index.js";

    tool({ name: "book", description: "", parameters: schemas.book.strict, execute: ({ at }) => at satisfies Date });`,
});
await trips.generate("openai");
const { schemas } = await trips.load();
const { validate, jsonSchema } = schemas.route["~standard"];

test("the OpenAI Agents SDK infers the arguments' type", () => {
  expect(trips.compile()).toBe("");
});

test("the OpenAI Agents SDK lists and validates with a schema", async () => {
  const received = [];
  const book = tool({
    name: "book",
    description: "Book a call.",
    parameters: schemas.book,
    execute: (args) => received.push(args),
  });
  const at = "2027-01-05T10:00:00Z";
  for (const input of [
    { at, minutes: "5" },
    { at, minutes: null },
    { at: 1 },
  ]) {
    await book.invoke(new RunContext(), JSON.stringify(input));
  }
  expect(Object.keys(book.parameters.properties)).toEqual(["at", "minutes"]);
  expect(received).toEqual([
    { at: new Date(at), minutes: 5 },
    { at: new Date(at) },
  ]);
});

test("under the Agents SDK's strict mode, leaving alone is not clearing", async () => {
  const received = [];
  const change = tool({
    name: "change",
    description: "Change a trip.",
    parameters: schemas.change.strict,
    execute: (args) => received.push(args),
  });
  const fits = new Ajv({ strict: false }).compile(change.parameters);
  for (const input of [
    { id: "a", note: { omit: true }, costs: null },
    { id: "a", note: { value: null }, costs: [{ key: "taxi", value: 9 }] },
  ]) {
    expect(fits(input)).toBe(true);
    await change.invoke(new RunContext(), JSON.stringify(input));
  }
  expect(received).toStrictEqual([
    { id: "a" },
    { id: "a", note: null, costs: { taxi: 9 } },
  ]);
});

test("a tool with no strict form says why", () => {
  const { input } = schemas.keep.strict["~standard"].jsonSchema;
  expect(() => input({ target: "draft-07" })).toThrow(
    /^keep has no strict form: .*data/,
  );
});

test("parse.ts loads no tool", async () => {
  const { outputFiles } = await build({
    entryPoints: [`${trips.dir}/${OUT}/parse.ts`],
    bundle: true,
    write: false,
    format: "esm",
  });
  expect(outputFiles[0].text).toContain("parseArguments");
  expect(outputFiles[0].text).not.toContain("The tools are loaded");
});

test("issues have their paths as keys", () => {
  expect(validate({ stops: [{ "map pin": ["a", true] }] }).issues).toEqual([
    {
      message: expect.stringContaining("number"),
      path: ["stops", 0, "map pin", 1],
    },
  ]);
  expect(validate('{"stops":[').issues).toEqual([
    { message: expect.stringContaining("cut off") },
  ]);
});

test("draft 7 gets tuples in its own form", () => {
  const fits = new Ajv().compile(jsonSchema.input({ target: "draft-07" }));
  const pins = [
    ["a", 1],
    [1, "a"],
    ["a", 1, 2],
  ];
  expect(pins.map((pin) => fits({ stops: [{ "map pin": pin }] }))).toEqual([
    true,
    false,
    false,
  ]);
  const natural = jsonSchema.input({ target: "draft-2020-12" });
  expect(JSON.stringify(natural)).toContain("prefixItems");
});

test("another target is refused", () => {
  expect(() => jsonSchema.input({ target: "openapi-3.0" })).toThrow(/draft-07/);
});
