import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { matchesShape } from "../../src/model/matches-shape.js";
import {
  anySchema,
  anyValue,
  object,
  read,
  recursiveTool,
  toolTaking,
  validator,
} from "./support.js";

const string = { type: "string" };
const number = { type: "number" };

function expectValues(tool, takes, refuses) {
  const { tools, messages } = read([tool]);
  const fits = (v) => matchesShape(tools[0].arguments, { v });
  expect(takes.filter((v) => !fits(v))).toEqual([]);
  expect(refuses.filter(fits)).toEqual([]);
  return { messages, property: tools[0].arguments.properties[0] };
}

describe("a schema that a type can hold is read exactly, with no warning", () => {
  test.each([
    [
      "a rule under a double not",
      { ...string, not: { not: { maxLength: 2 } } },
      ["ab"],
      ["abc", 1],
    ],
    [
      "Python's names",
      {
        type: "dict",
        properties: {
          a: { type: "float" },
          b: { type: "tuple" },
          c: { type: "any" },
        },
      },
      [{ a: 1.5, b: [1], c: null }],
      [{ a: "1" }, { b: 1 }],
    ],
    [
      "Gemini's older form",
      {
        type: "ARRAY",
        min_items: "1",
        items: {
          type: "INTEGER",
          format: "enum",
          enum: ["1", "2"],
          nullable: true,
        },
        pattern: null,
      },
      [[1, null]],
      [[], ["1"], [3]],
    ],
    [
      "draft 4 bounds",
      { type: "number", minimum: 0, exclusiveMinimum: true },
      [0.1],
      [0],
    ],
    [
      "draft 3 required",
      { properties: { a: { type: "string", required: true } } },
      [{ a: "" }],
      [{}],
    ],
    [
      "a draft 7 tuple",
      {
        type: "array",
        items: [string, number],
        minItems: 2,
        additionalItems: false,
      },
      [["a", 1]],
      [["a"], ["a", 1, 1]],
    ],
    [
      "a 2020-12 tuple",
      { prefixItems: [string], items: number },
      [[], ["a", 1, 2]],
      [[1], ["a", "b"]],
    ],
    [
      "a pydantic tuple",
      {
        type: "array",
        prefixItems: [string, number],
        minItems: 2,
        maxItems: 2,
      },
      [["a", 1]],
      [["a", 1, 1]],
    ],
    [
      "boolean schemas",
      object({ a: true, b: false }, ["a"]),
      [{ a: [] }],
      [{ a: 1, b: 1 }],
    ],
    ["zod's undefined", { anyOf: [{ not: {} }, string] }, ["a"], [1]],
    [
      "an object constant",
      { const: { a: [1] } },
      [{ a: [1] }],
      [{ a: [2] }, {}],
    ],
    [
      "allOf",
      {
        allOf: [
          object({ a: { type: "number", minimum: 1 } }),
          object({ a: { maximum: 2 }, b: string }),
        ],
      },
      [{ a: 1, b: "" }],
      [{ a: 3, b: "" }, { a: 1 }],
    ],
    [
      "anyOf beside properties",
      object({ a: string, b: string }, [], {
        anyOf: [{ required: ["a"] }, { required: ["b"] }],
      }),
      [{ a: "" }, { a: "", b: "" }],
      [{}],
    ],
    [
      "oneOf beside properties",
      object({ a: string, b: string }, [], {
        oneOf: [{ required: ["a"] }, { required: ["b"] }],
      }),
      [{ a: "" }, { b: "" }],
      [{}, { a: "", b: "" }],
    ],
    [
      "a tag with a default",
      {
        oneOf: [
          object({ kind: { const: "a" } }),
          object({ kind: { const: "b", default: "b" } }, []),
        ],
      },
      [{}, { kind: "a" }],
      [{ kind: "c" }],
    ],
    [
      "keys by pattern",
      {
        type: "object",
        patternProperties: { "^x": number },
        additionalProperties: false,
      },
      [{ x1: 1 }],
      [{ y: 1 }, { x: "" }],
    ],
    [
      "keys from an enum",
      {
        type: "object",
        propertyNames: { enum: ["a"] },
        additionalProperties: number,
      },
      [{}, { a: 1 }],
      [{ b: 1 }, { a: "" }],
    ],
    ["an object with no properties", { type: "object" }, [{ any: 1 }], [[]]],
    [
      "needless escapes",
      { type: "string", pattern: "^[\\w-.]\\_\\-$" },
      ["._-"],
      ["._"],
    ],
    [
      "a reference to the root",
      { anyOf: [{ $ref: "#" }, string] },
      [{ v: { v: "" } }],
      [{ v: 1 }],
    ],
    [
      "definitions pasted under a property",
      {
        ...object({ a: { $ref: "#/$defs/a~1b%20c" } }),
        $defs: { "a/b c": string },
      },
      [{ a: "" }],
      [{ a: 1 }],
    ],
    [
      "an anchor",
      {
        ...object({ a: { $ref: "#n" } }),
        definitions: { N: { $anchor: "n", ...number } },
      },
      [{ a: 1 }],
      [{ a: "" }],
    ],
  ])("%s", (_, schema, takes, refuses) => {
    expect(expectValues(toolTaking(schema), takes, refuses).messages).toEqual(
      [],
    );
  });

  test("subtypes that include the parent that offers them", () => {
    const subtype = (kind, more) => ({
      allOf: [
        { $ref: "#/$defs/Pet" },
        object({ kind: { const: kind }, ...more }),
      ],
    });
    const $defs = {
      Pet: object({ kind: string }, ["kind"], {
        oneOf: [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Dog" }],
      }),
      Cat: subtype("cat", { lives: number }),
      Dog: subtype("dog", {}),
    };
    const tool = toolTaking({ $ref: "#/$defs/Pet" }, { $defs });
    expect(
      expectValues(
        tool,
        [{ kind: "cat", lives: 9 }, { kind: "dog" }],
        [{ kind: "cat" }, { kind: "cow" }],
      ).messages,
    ).toEqual([]);
  });

  test("random schemas agree with Ajv", () => {
    let exact = 0;
    fc.assert(
      fc.property(
        anySchema,
        fc.array(anyValue, { minLength: 40, maxLength: 40 }),
        (schema, values) => {
          const tool = recursiveTool(schema);
          const { tools, messages } = read([tool]);
          if (messages.length) return;
          exact++;
          const isValid = validator(tool.inputSchema);
          expect(
            values.filter(
              (v) => matchesShape(tools[0].arguments, { v }) !== isValid({ v }),
            ),
          ).toEqual([]);
        },
      ),
      { seed: 7, numRuns: 300 },
    );
    expect(exact).toBeGreaterThan(150);
  });
});

describe("whatever a type cannot hold is named, and kept in the description", () => {
  test.each([
    [
      { type: "string", not: { const: "a" } },
      /cannot hold "not"/,
      '{"not":{"const":"a"}}',
    ],
    [{ type: "string", format: "phone" }, /format "phone"/, "Format: phone."],
    [
      { type: "string", pattern: "(?P<a>.)" },
      /not a valid pattern/,
      "(?P<a>.)",
    ],
    [
      { type: "string", maximum: 3 },
      /"maximum" does not apply to string/,
      '{"maximum":3}',
    ],
    [
      { type: "number", minimum: 5, maximum: 1 },
      /No value can meet minimum 5 and maximum 1/,
      "minimum 5 and maximum 1",
    ],
    [
      { type: "integer", enum: ["a", "b"] },
      /None of the listed values/,
      '["a","b"]',
    ],
    [
      { type: "boolean", default: "yes" },
      /default does not fit/,
      'Default: "yes".',
    ],
    [
      { type: "object", minProperties: 1 },
      /"minProperties"/,
      '{"minProperties":1}',
    ],
  ])("%j", (schema, warning, words) => {
    const { messages, property } = expectValues(toolTaking(schema), [], []);
    expect(messages).toEqual([expect.stringMatching(warning)]);
    expect(`${property.description} ${property.shape.description}`).toContain(
      words,
    );
  });
});

test.each([
  [{ $ref: "https://example.com/order.json" }, /never fetched/, [1, {}]],
  [{ type: "decimal128" }, /not a JSON type/, [1]],
  ["string", /not a schema/, [1]],
  [{ type: "string", default: null }, /default is null/, [""]],
  [{ type: "string", enum: ["a", 1] }, /\[1\] break/, ["a"]],
  [{ type: ["string", "null"], enum: ["a"] }, /null is taken/, ["a", null]],
  [{ allOf: [string, number] }, /no value can fit/, [1]],
  [
    object({ a: string }, ["a", "b"]),
    /"b" is required but not among/,
    [{ a: "", b: 1 }],
  ],
  [{ oneOf: [number, { type: "integer" }] }, /cannot hold "oneOf"/, [1]],
  [
    {
      allOf: [
        object({ a: string }, [], { additionalProperties: false }),
        object({ b: string }),
      ],
    },
    /they are taken/,
    [{ a: "", b: "" }],
  ],
  [
    { type: "string", "x-internal": true },
    /"x-internal" has no counterpart/,
    [""],
  ],
  [
    { type: "string", $schema: "https://example.com/no-validation" },
    /"\$schema" names a custom dialect/,
    [""],
  ],
])("%j is named in a warning", (schema, warning, takes) => {
  expect(expectValues(toolTaking(schema), takes, []).messages).toEqual([
    expect.stringMatching(warning),
  ]);
});

test("a cause is told once, with the line of each place", () => {
  const { diagnostics } = read(`[{ "name": "t", "parameters": { "properties": {
    "a": { "type": "string", "format": "phone" },
    "b": { "properties": { "c": { "type": "string",
      "format": "phone" } } } } } }]`);
  expect(diagnostics).toMatchObject([
    {
      at: { line: 2 },
      message: expect.stringMatching(/^t\.a: .* Also at t\.b\.c \(line 4\)\.$/),
    },
  ]);
});

test("a choice at the root is merged, and said in words", () => {
  const anyOf = [
    object({ by: { const: "id" }, id: number }),
    object({ by: { const: "name" }, name: string }),
  ];
  const { tools, messages } = read([{ name: "t", inputSchema: { anyOf } }]);
  expect(messages).toEqual([expect.stringContaining("merged")]);
  expect(tools[0].arguments.description).toContain(
    '- by = "id", id\n- by = "name", name',
  );
  expect(
    [{ by: "id", id: 1 }, { by: "name", name: "" }, { id: 1 }].map((value) =>
      matchesShape(tools[0].arguments, value),
    ),
  ).toEqual([true, true, false]);
});

test("references that only lead to each other end", () => {
  const $defs = {
    A: { $ref: "#/$defs/B" },
    B: { anyOf: [{ $ref: "#/$defs/A" }, string] },
  };
  expectValues(toolTaking({ $ref: "#/$defs/A" }, { $defs }), ["a"], [1]);
});

test("choices that would multiply are cut short", () => {
  const allOf = Array.from({ length: 30 }, (_, i) => ({
    anyOf: [object({ [`a${i}`]: string }), object({ [`b${i}`]: string })],
  }));
  expect(read([toolTaking({ allOf })]).messages).toEqual([
    expect.stringContaining("over 64 types"),
  ]);
});

test("a schema that nests beyond reason is refused", () => {
  const $defs = Object.fromEntries(
    Array.from({ length: 2000 }, (_, i) => [
      i,
      object({ next: { $ref: `#/$defs/${i + 1}` } }),
    ]),
  );
  expect(() => read([toolTaking({ $ref: "#/$defs/0" }, { $defs })])).toThrow(
    /nests more than/,
  );
});

describe("a valid call is not refused", () => {
  const closed = { unevaluatedProperties: false };
  test.each([
    [
      "an $id relative to the one around it",
      {
        $id: "https://example.com/tools/order.json",
        allOf: [{ $ref: "../shared/address.json" }, object({ id: number })],
        $defs: {
          a: {
            $id: "https://example.com/shared/address.json",
            ...object({ city: string }),
          },
        },
      },
      [{ id: 1, city: "a" }],
      [{ id: 1 }, { id: 1, city: 2 }],
    ],
    [
      "an anchor that another resource has too",
      {
        $id: "https://example.com/a",
        $ref: "#size",
        $defs: {
          other: { $id: "b", $anchor: "size", ...string },
          own: { $anchor: "size", ...number },
        },
      },
      [1],
      ["a"],
    ],
    [
      "the keys of a schema in another file",
      { allOf: [{ $ref: "address.json" }, object({ id: number })] },
      [{ id: 1, city: "a" }],
      [{ city: "a" }],
    ],
    [
      "keys of several anyOf branches",
      { anyOf: [object({ a: string }), object({ b: number })] },
      [{ a: "a" }, { b: 1 }, { a: "a", b: 1 }],
      [{}],
    ],
    [
      "branches with a tag stay apart",
      {
        anyOf: [
          object({ kind: { const: "a" }, a: string }),
          object({ kind: { const: "b" }, b: number }),
        ],
      },
      [{ kind: "a", a: "a" }],
      [{ kind: "a", a: "a", b: 1 }],
    ],
    [
      "properties of a condition",
      JSON.parse(`{
        "properties": { "country": { "type": "string" } },
        "if": { "required": ["express"] },
        "then": { "properties": { "zip": { "type": "string" } } },
        "else": { "allOf": [{ "properties": { "zip": { "type": "number" } } }] },
        "dependentRequired": { "card": ["holder"] }
      }`),
      [{ express: true, zip: "a" }, { zip: 1 }, { card: 1, holder: 2 }],
      [{ zip: true }, { other: 1 }],
    ],
    [
      "keys that a nested rule evaluates",
      {
        ...object({ a: string }),
        allOf: [{ unevaluatedProperties: true }],
        ...closed,
      },
      [{ a: "a", b: 1 }],
      [{ a: 1 }],
    ],
    [
      "items that a part evaluates",
      {
        prefixItems: [string],
        allOf: [{ prefixItems: [true, number] }],
        unevaluatedItems: false,
      },
      [["a", 1]],
      [["a", 1, 2]],
    ],
  ])("%s", (_, schema, takes, refuses) => {
    expectValues(toolTaking(schema), takes, refuses);
  });
});

test.each([
  [
    { allOf: [{ unevaluatedProperties: false }, object({ a: string })] },
    /refuses properties that a schema joined/,
  ],
  [
    {
      anyOf: [{ prefixItems: [string] }, { prefixItems: [true, number] }],
      unevaluatedItems: false,
    },
    /cannot hold "unevaluatedItems"/,
  ],
  [
    {
      $dynamicRef: "#a",
      $defs: {
        one: { $dynamicAnchor: "a" },
        two: { $id: "two", $dynamicAnchor: "a" },
      },
    },
    /depends on the way to it/,
  ],
])("%j is warned about", (schema, warning) => {
  expect(read([toolTaking(schema)]).messages).toEqual([
    expect.stringMatching(warning),
  ]);
});
