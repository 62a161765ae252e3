import type { Shape } from "../model/shape.js";
import { reusesBaseSchema, NATURAL, type Dialect } from "./dialect.js";
import { SchemaWriter } from "./writer.js";
import type { WrittenSchema } from "./written-schema.js";

export {
  sentenceOf,
  type Change,
  type WrittenSchema,
} from "./written-schema.js";

/** Writes a shape as one self-contained JSON Schema. */
export function writeSchema(root: Shape, dialect: Dialect): WrittenSchema {
  const natural = reusesBaseSchema(dialect) && written(root, NATURAL);
  return natural && natural.isPortable ? natural : written(root, dialect);
}

/** By dialect. Shapes never change, so neither do their schemas. */
const known = new WeakMap<
  Dialect,
  Record<"roots" | "parts", WeakMap<Shape, WrittenSchema>>
>();

function written(root: Shape, dialect: Dialect): WrittenSchema {
  if (!known.has(dialect))
    known.set(dialect, { roots: new WeakMap(), parts: new WeakMap() });
  const { roots, parts } = known.get(dialect)!;
  if (!roots.has(root))
    roots.set(root, new SchemaWriter(root, dialect, parts).result);
  return roots.get(root)!;
}
