import type { Shape } from "../model/shape.js";
import { isNaturalAtHeart, NATURAL, type Dialect } from "./dialect.js";
import { SchemaWriter } from "./writer.js";
import type { WrittenSchema } from "./written-schema.js";

export {
  sentenceOf,
  type Change,
  type WrittenSchema,
} from "./written-schema.js";

/** Writes a shape as one self-contained JSON Schema. */
export function writeSchema(root: Shape, dialect: Dialect): WrittenSchema {
  const natural = isNaturalAtHeart(dialect) && written(root, NATURAL);
  return natural && natural.isPortable ? natural : written(root, dialect);
}

/** By dialect and root. Shapes never change, so neither do their schemas. */
const known = new WeakMap<Dialect, WeakMap<Shape, WrittenSchema>>();

function written(root: Shape, dialect: Dialect): WrittenSchema {
  if (!known.has(dialect)) known.set(dialect, new WeakMap());
  const byRoot = known.get(dialect)!;
  if (!byRoot.has(root))
    byRoot.set(root, new SchemaWriter(root, dialect).result);
  return byRoot.get(root)!;
}
