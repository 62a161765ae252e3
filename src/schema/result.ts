import type { JsonObject } from "../model/json.js";
import {
  alternatives,
  hiddenKeys,
  reachable,
  resolve,
  type Shape,
} from "../model/shape.js";
import { NATURAL, type Dialect } from "./dialect.js";
import { writeSchema } from "./write.js";

/** A `URL` may hold characters that the `uri` format refuses. */
const RESULTS: Dialect = { ...NATURAL, keeps: (_, bound) => bound !== "uri" };

/** MCP clients check a result against its schema, and some of them by draft 7. */
export const CHECKED_RESULTS: Dialect = { ...RESULTS, omitsTupleRest: true };

/** Whether a schema would say anything of a result, and nothing false. */
export function isDescribable(result: Shape | undefined): result is Shape {
  if (!result || resolve(result).kind === "any") return false;
  return ![...reachable(result)].some(
    (shape) => shape.kind === "any" && shape.opaque,
  );
}

/** The schema of a result once it is serialised. */
export function resultSchema(result: Shape, base = RESULTS): JsonObject {
  // An object that fits two members of a union loses what either of them hides.
  const hidden = hiddenKeys(reachable(result));
  const dialect =
    hidden.length > 0 ? { ...base, neverRequires: new Set(hidden) } : base;
  return writeSchema(result, dialect).schema;
}

/** Whether the model may get the result as plain words, and not as JSON. */
export function mayBeText(result: Shape): boolean {
  return alternatives(result)
    .map(resolve)
    .some((shape) =>
      shape.kind === "enum"
        ? shape.members.some(({ value }) => typeof value === "string")
        : ["string", "builtin", "any"].includes(shape.kind),
    );
}
