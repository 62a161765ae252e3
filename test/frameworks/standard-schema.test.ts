import { RunContext, tool } from "@openai/agents-core";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { project } from "../support/project.js";

const trips = project({
  "src/tools.ts": `
    /** Book a call.
     * @tool */
    export function book(at: Date, minutes = 30) { return +at + minutes; }
    /** Plan a route.
     * @tool */
    export function route(stops: { "map pin": [string, number] }[]) { return stops; }`,
  "src/main.ts": `
    import { tool } from "@openai/agents-core";
    import { schemas } from "./generated/tools/index.js";

    tool({ name: "book", description: "", parameters: schemas.book, execute: ({ at }) => at satisfies Date });`,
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
