import type { ts } from "ts-morph";
import type { PartKey } from "./evaluate/protocol.js";
import { propertyType, type SchemaValue, type Side } from "./schema-values.js";

/** A schema, or a part of one, that a type may come from. */
export interface SchemaUse {
  schema: SchemaValue;
  side: Side;
  /** From the schema down to the part. */
  keys: PartKey[];
  /** Some of its properties were left out on purpose, as by `Omit`. */
  isCut: boolean;
  /** It stands in an array or a type argument, not for the type itself. */
  isNested: boolean;
  /** It only stands nearby, as among a wrapper's arguments. */
  isGuess: boolean;
}

export function typeOfUse(
  checker: ts.TypeChecker,
  { schema, keys }: SchemaUse,
  side: Side,
): ts.Type | undefined {
  return keys.reduce<ts.Type | undefined>(
    (type, key) =>
      key === null
        ? type && itemsOf(checker, checker.getNonNullableType(type))
        : propertyType(checker, type, key),
    schema[side],
  );
}

function itemsOf(checker: ts.TypeChecker, type: ts.Type): ts.Type | undefined {
  return checker.isArrayType(type) ? type.getNumberIndexType() : undefined;
}

export function itemsOfUse(use: SchemaUse): SchemaUse {
  return { ...use, keys: [...use.keys, null] };
}
