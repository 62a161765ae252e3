import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { readCatalog } from "../../src/import/catalog/read-catalog.js";
import { parseJsonText } from "../../src/support/json-file.js";

/** Reads a catalog as if from a file indented by two spaces. */
export function read(catalog) {
  const text =
    typeof catalog === "string" ? catalog : JSON.stringify(catalog, null, 2);
  const { tools, isOwn, diagnostics } = readCatalog(
    parseJsonText("/tools.json", text),
  );
  return {
    tools,
    isOwn,
    diagnostics,
    messages: diagnostics.map(({ message }) => message),
  };
}

export const object = (
  properties,
  required = Object.keys(properties),
  more = {},
) => ({
  type: "object",
  properties,
  required,
  ...more,
});

/** A tool whose one argument, `v`, has this schema. */
export const toolTaking = (schema, more = {}) => ({
  name: "t",
  inputSchema: object({ v: schema }, ["v"], more),
});

export function validator(schema) {
  return new Ajv2020({
    strict: false,
    meta: false,
    validateSchema: false,
  }).compile(schema);
}

// Small alphabets, so that random values often fit random schemas.
const key = fc.constantFrom("a", "b", "kind");
const scalar = fc.constantFrom(
  null,
  true,
  false,
  0,
  1,
  2,
  3,
  1.5,
  "",
  "a",
  "b",
  "ab",
);
const count = fc.nat(3);
const some = (fields) =>
  fc.record(fields, { requiredKeys: ["type"], noNullPrototype: true });
const keyed = (item) =>
  fc.dictionary(key, item, { maxKeys: 3, noNullPrototype: true });

export const { value: anyValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    { arbitrary: scalar, weight: 2 },
    fc.array(tie("value"), { maxLength: 3 }),
    keyed(tie("value")),
  ),
}));

/** Schemas that a type can hold exactly. `#/$defs/Self` occurs only below an object or an array. */
const { schema } = fc.letrec((tie) => ({
  part: fc.oneof(
    { arbitrary: tie("schema"), weight: 6 },
    fc.constant({ $ref: "#/$defs/Self" }),
  ),
  schema: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(
      some({
        type: fc.constantFrom("number", "integer"),
        minimum: fc.nat(1),
        exclusiveMaximum: fc.integer({ min: 2, max: 4 }),
      }),
      some({
        type: fc.constantFrom("string", ["string", "null"]),
        minLength: fc.nat(1),
        pattern: fc.constantFrom("^a", "b$"),
      }),
      fc
        .uniqueArray(scalar, { minLength: 1, maxLength: 3 })
        .map((values) => ({ enum: values })),
      fc.constantFrom({}, { type: "boolean" }, { type: "null" }),
    ),
    some({
      type: fc.constant("array"),
      items: tie("part"),
      maxItems: count,
      uniqueItems: fc.boolean(),
    }),
    some({
      type: fc.constant("array"),
      prefixItems: fc.array(tie("part"), { minLength: 1, maxLength: 2 }),
      items: fc.oneof(fc.boolean(), tie("part")),
      minItems: fc.nat(1),
    }),
    fc
      .tuple(keyed(tie("part")), count, fc.oneof(fc.boolean(), tie("part")))
      .map(([properties, required, additionalProperties]) =>
        object(properties, Object.keys(properties).slice(0, required), {
          additionalProperties,
        }),
      ),
    fc
      .array(tie("schema"), { minLength: 1, maxLength: 3 })
      .map((anyOf) => ({ anyOf })),
    fc.tuple(tie("schema"), tie("schema")).map((allOf) => ({ allOf })),
  ),
}));

export const anySchema = schema;

export const recursiveTool = (self) =>
  toolTaking(
    { $ref: "#/$defs/Self" },
    { $defs: { Self: self }, additionalProperties: false },
  );
