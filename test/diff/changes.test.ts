import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { formatChanges } from "../../src/diff/markdown.js";
import { diffTools } from "../../src/diff/tools.js";
import { matchesShape } from "../../src/model/matches-shape.js";
import {
  anySchema,
  anyValue,
  object,
  read,
  recursiveTool,
  toolTaking,
} from "../import/support.js";

const string = { type: "string" };
const number = { type: "number" };
const integer = (more) => ({ type: "integer", ...more });
const tagged = (kind, more = {}) => object({ kind: { const: kind }, ...more });

const diff = (before, after) =>
  diffTools(read([before].flat()).tools, read([after].flat()).tools);
const lines = (changes) =>
  changes.map(
    ({ breaking, path, message }) =>
      `${breaking ? "breaking" : "safe"} ${path}: ${message}`,
  );
const breaks = (changes) => changes.some(({ breaking }) => breaking);
const giving = (schema) => ({ name: "t", outputSchema: object({ v: schema }) });

describe("a wider type is safe in arguments and breaking in results; a narrower one the reverse", () => {
  test.each([
    [{ enum: ["a"] }, { enum: ["a", "b"] }],
    [{ enum: [1, 2] }, number],
    [{ const: true }, { type: "boolean" }],
    [string, { type: ["string", "null"] }],
    [integer(), number],
    [integer({ minimum: 1 }), integer({ minimum: 0 })],
    [
      { type: "number", exclusiveMaximum: 5 },
      { type: "number", maximum: 5 },
    ],
    [
      { type: "number", multipleOf: 0.1 },
      { type: "number", multipleOf: 0.05 },
    ],
    [{ type: "string", pattern: "^a" }, string],
    [
      { type: "string", format: "uri" },
      { type: "string", format: "uri-reference" },
    ],
    [
      { type: "array", items: string, uniqueItems: true },
      { type: "array", items: string },
    ],
    [
      { prefixItems: [string, string], items: false, minItems: 2 },
      { type: "array", items: string },
    ],
    [object({ a: string }), object({ a: string }, [])],
    [
      { type: "object", additionalProperties: integer() },
      { type: "object", additionalProperties: number },
    ],
    [tagged("a"), { anyOf: [tagged("a"), tagged("b")] }],
    [{ anyOf: [tagged("a"), tagged("b")] }, object({ kind: string })],
    [
      { anyOf: [object({ id: number }), string] },
      { anyOf: [string, object({ name: string }), object({ id: number })] },
    ],
    [object({ a: string }), {}],
  ])("%j within %j", (narrow, wide) => {
    const verdicts = [toolTaking, giving].flatMap((tool) => [
      diff(tool(narrow), tool(wide)),
      diff(tool(wide), tool(narrow)),
    ]);
    expect(verdicts.map(breaks)).toEqual([false, true, true, false]);
    for (const changes of verdicts) expect(changes).not.toEqual([]);
  });
});

test.each([
  [{ enum: ["a", "b"] }, { enum: ["b", "a"] }],
  [integer({ exclusiveMinimum: 0 }), integer({ minimum: 1 })],
  [integer({ minimum: 1, maximum: 3 }), { enum: [1, 2, 3] }],
  [
    object({ kind: { enum: ["a", "b"] } }),
    { anyOf: [tagged("a"), tagged("b")] },
  ],
])("%j and %j allow the same values", (a, b) => {
  for (const tool of [toolTaking, giving])
    expect(
      [diff(tool(a), tool(b)), diff(tool(b), tool(a))].map(breaks),
    ).toEqual([false, false]);
});

test("properties are judged by who writes them", () => {
  const before = object({ kept: string, gone: string, spare: string }, [
    "kept",
    "gone",
  ]);
  const after = object(
    { kept: { ...string, description: "New." }, fresh: string, extra: string },
    ["kept", "fresh"],
  );
  const tool = (schema) => ({
    name: "t",
    inputSchema: schema,
    outputSchema: schema,
  });
  expect(lines(diff(tool(before), tool(after)))).toEqual([
    "safe arguments.kept: description added",
    "breaking arguments.gone: removed",
    "breaking arguments.spare: removed",
    "breaking arguments.fresh: added, required",
    "safe arguments.extra: added, optional",
    "safe result.kept: description added",
    "breaking result.gone: removed",
    "safe result.spare: removed",
    "safe result.fresh: added, required",
    "safe result.extra: added, optional",
  ]);
});

test("an optional property may narrow what an open object took under its name", () => {
  const open = { additionalProperties: true };
  expect(
    breaks(
      diff(
        toolTaking(object({ a: string }, [], open)),
        toolTaking(object({ a: string, b: number }, [], open)),
      ),
    ),
  ).toBe(true);
});

test("a change inside a recursive union is told once, at its member", () => {
  const filter = (limit) => ({
    anyOf: [
      tagged("all", { of: { type: "array", items: { $ref: "#/$defs/Self" } } }),
      tagged("text", { text: { type: "string", maxLength: limit } }),
    ],
  });
  expect(
    lines(diff(recursiveTool(filter(9)), recursiveTool(filter(5)))),
  ).toEqual([
    'breaking arguments.v(kind = "text").text: @maxLength changed from 9 to 5',
  ]);
});

test.each([
  [{}, { approval: true }, true],
  [{ approval: true }, {}, false],
  [{ readonly: true }, {}, true],
  [{ idempotent: true }, { readonly: true }, false],
  [{}, { destructive: true }, true],
  [{ groups: ["a"] }, { groups: ["b"] }, true],
  [{ timeout: 10 }, { timeout: 5 }, true],
  [{ timeout: 10 }, {}, false],
  [{ description: "Old." }, { description: "New.", deprecated: "" }, false],
  [{ outputSchema: string }, {}, true],
  [{}, { outputSchema: string }, false],
])("from %j to %j", (before, after, breaking) => {
  const changes = diff({ name: "t", ...before }, { name: "t", ...after });
  expect([changes.length > 0, breaks(changes)]).toEqual([true, breaking]);
});

test("changes are listed as Markdown, breaking ones first", () => {
  const after = [
    { name: "fresh" },
    { ...toolTaking({ enum: ["a"] }), defer: true },
  ];
  expect(
    formatChanges(
      diff([{ name: "gone" }, toolTaking({ enum: ["a", "<b>`"] })], after),
    ),
  ).toMatchInlineSnapshot(`
    "### Breaking changes (2)

    - \`gone\`: tool removed
    - \`t\` \`arguments.v\`: no longer takes \`\` "<b>\`" \`\`

    ### Safe changes (2)

    - \`t\`: \`@defer\` added
    - \`fresh\`: tool added
    "
  `);
  expect(formatChanges([])).toBe("No changes to the tools.\n");
});

test("on random schemas, nothing differs from itself and no lost value is called safe", () => {
  let safe = 0;
  fc.assert(
    fc.property(
      anySchema,
      anySchema,
      fc.boolean(),
      fc.array(anyValue, { minLength: 60, maxLength: 60 }),
      (a, b, isJoined, values) => {
        const [before, after] = [a, isJoined ? { anyOf: [b, a] } : b].map(
          (schema) => read([recursiveTool(schema)]).tools,
        );
        expect(diffTools(before, read([recursiveTool(a)]).tools)).toEqual([]);
        for (const [old, current] of [
          [before, after],
          [after, before],
        ]) {
          if (breaks(diffTools(old, current))) continue;
          safe++;
          expect(
            values.filter(
              (v) =>
                matchesShape(old[0].arguments, { v }) &&
                !matchesShape(current[0].arguments, { v }),
            ),
          ).toEqual([]);
        }
      },
    ),
    { seed: 11, numRuns: 400 },
  );
  expect(safe).toBeGreaterThan(200);
});

test("a choice of required arguments breaks when a call that met the old one fails the new", () => {
  const needing = (...sets) => ({
    name: "t",
    inputSchema: object(
      { a: string, b: string, c: string },
      [],
      sets.length ? { anyOf: sets.map((required) => ({ required })) } : {},
    ),
  });
  const [free, two, three] = [
    needing(),
    needing(["a"], ["b"]),
    needing(["c"], ["b"], ["a"]),
  ];
  expect([diff(free, two), diff(three, two)].map(breaks)).toEqual([true, true]);
  expect([diff(two, free), diff(two, three)].map(breaks)).toEqual([
    false,
    false,
  ]);
  expect(diff(two, needing(["b"], ["a"]))).toEqual([]);
});
