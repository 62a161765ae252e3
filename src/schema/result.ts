import type { JsonObject } from "../model/json.js";
import { hiddenKeys, reachable, resolve, type Shape } from "../model/shape.js";
import { NATURAL, type Dialect } from "./dialect.js";
import { writeSchema } from "./write.js";

/** A `URL` may hold characters that the `uri` format refuses. */
const RESULTS: Dialect = { ...NATURAL, keeps: (_, bound) => bound !== "uri" };

/** Whether a schema would say anything of a result, and nothing false. */
export function isDescribable(result: Shape | undefined): result is Shape {
  if (!result || resolve(result).kind === "any") return false;
  return ![...reachable(result)].some(
    (shape) => shape.kind === "any" && shape.opaque,
  );
}

/** The schema of a result once it is serialised. */
export function resultSchema(result: Shape): JsonObject {
  // What one member of a union hides is removed from the others too.
  const hidden = hiddenKeys(reachable(result));
  const dialect =
    hidden.length > 0
      ? { ...RESULTS, neverRequires: new Set(hidden) }
      : RESULTS;
  return writeSchema(result, dialect).schema;
}
