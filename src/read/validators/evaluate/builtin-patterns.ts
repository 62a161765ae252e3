import type { BuiltinShape } from "../../../model/shape.js";

const PREFIX = "toolwright builtin ";

/** JSON Schema has no `Date`, so one passes through it as a string with this pattern. */
export const builtinPattern = (type: BuiltinShape["type"]): string =>
  PREFIX + type;

export function builtinOfPattern(pattern = ""): BuiltinShape | undefined {
  const type = pattern.slice(PREFIX.length) as BuiltinShape["type"];
  return pattern.startsWith(PREFIX) ? { kind: "builtin", type } : undefined;
}
