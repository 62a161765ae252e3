import { pascalCase } from "../../model/names.js";
import { childrenOf, reachable, type Shape } from "../../model/shape.js";
import { tagOf } from "../../model/unions.js";

const MAX_REPEATED_LITERALS = 5;
const MAX_NAME_LENGTH = 60;

/** Globals that a function's author, or Toolwright, would expect to mean what they always do. */
export const GLOBAL_TYPES =
  `AbortSignal Array BigInt Blob Boolean Date Error File Function JSON Map Number Object Omit
  Partial Pick Promise Readonly Record Request Required Response Set String Symbol Uint8Array URL`.split(
    /\s+/,
  );

/** Tells a union's members apart in their names. */
export function variantOf(member: Shape): string {
  const tag =
    member.kind === "object"
      ? member.properties.map(tagOf).find((value) => typeof value === "string")
      : undefined;
  return pascalCase(tag ?? member.kind);
}

/** Types that would be written out more than once. Naming them keeps the file as small as the catalog. */
export function repeatedIn(root: Shape): Set<Shape> {
  const [seen, repeated] = [new Set([root]), new Set<Shape>()];
  for (const parent of reachable(root))
    for (const child of childrenOf(parent)) {
      if (seen.has(child) && isLong(child)) repeated.add(child);
      seen.add(child);
    }
  return repeated;
}

function isLong(shape: Shape): boolean {
  if (shape.kind === "enum")
    return shape.members.length > MAX_REPEATED_LITERALS;
  return childrenOf(shape).some(
    (part) =>
      shape.kind === "object" ||
      part.kind === "enum" ||
      childrenOf(part).length > 0,
  );
}

/** A name that json-schema-to-typescript leaves as it is, which takes a capital after a digit. */
export function typeName(wanted: string): string {
  return pascalCase(wanted)
    .replace(/\d[a-z]/g, (pair) => pair.toUpperCase())
    .slice(0, MAX_NAME_LENGTH)
    .replace(/^(?![A-Z])/, "Type");
}
