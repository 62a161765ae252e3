import { describeSets, type ArgumentSets } from "../../model/require-any.js";
import type { ObjectShape } from "../../model/shape.js";
import { access, quote } from "../print/code.js";
import type { DecoderWriter } from "./writer.js";

/** Decodes a tool's arguments, and then holds them to its `@requireAny`. */
export function requireAnyBody(
  writer: DecoderWriter,
  shape: ObjectShape,
  sets: ArgumentSets,
  type: string,
): string[] {
  const plain = { ...shape, name: undefined, requireAny: undefined };
  const isGiven = (name: string): string =>
    name in Object.prototype
      ? `${writer.imports.use("own")}(value, ${quote(name)}) !== undefined`
      : `${access("value", name)} !== undefined`;
  return [
    `const value = ${writer.functionFor(plain, `${type}Fields`)}(input, d, key);`,
    // A refused argument looks like one that was left out.
    "if (d.faultCount > 0) return value;",
    ...sets.map((set) => `if (${set.map(isGiven).join(" && ")}) return value;`),
    `return d.fault(key, ${quote(`must have ${describeSets(sets)}`)});`,
  ];
}
