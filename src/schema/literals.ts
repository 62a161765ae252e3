import type { JsonObject } from "../model/json.js";
import type { BuiltinShape, EnumShape, Shape } from "../model/shape.js";
import { anyOf, describe } from "./combine.js";
import type { Dialect } from "./dialect.js";

/** The string that each built-in travels as. */
export const WIRE_FORMS: Record<BuiltinShape["type"], Shape> = {
  Date: { kind: "string", constraints: { format: "date-time" } },
  URL: { kind: "string", constraints: { format: "uri" } },
  bigint: { kind: "string", constraints: { pattern: "^-?\\d+$" } },
  Uint8Array: { kind: "string", description: "Base64." },
};

export function enumSchema(
  { members }: EnumShape,
  dialect: Dialect,
): JsonObject {
  const values = members.map(({ value }) => value);
  const types = [...new Set(values.map((value) => typeof value))];
  const schemas = types.map((type): JsonObject => {
    const own =
      types.length > 1
        ? values.filter((value) => typeof value === type)
        : values;
    if (type === "boolean" && dialect.lacks.includes("boolean enum"))
      return { type, description: `Must be ${own.join(" or ")}.` };
    return own.length === 1 && !dialect.lacks.includes("const")
      ? { type, const: own[0]! }
      : { type, enum: own };
  });
  // A number says nothing without its name, while a string speaks for itself.
  const legend = members
    .filter(({ name, description }) => name ?? description)
    .flatMap(({ value, name, description }) => {
      const meaning = [typeof value === "number" && name, description].filter(
        Boolean,
      );
      return meaning.length > 0
        ? `${JSON.stringify(value)}: ${meaning.join(". ")}`
        : [];
    });
  return describe(
    schemas.length === 1 ? schemas[0]! : anyOf(schemas, dialect),
    dialect,
    legend.join("\n"),
  );
}
