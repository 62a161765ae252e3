import { matchesShape } from "../../model/matches-shape.js";
import { alternatives, type Shape } from "../../model/shape.js";

const SPELLINGS = ["null", "Null", "NULL"];

/** Whether the text "null" is a value of the shape, and so cannot mean no value. */
export function takesNullAsText(shape: Shape): boolean {
  return alternatives(shape).some((member) =>
    member.kind === "builtin"
      ? member.type === "Uint8Array"
      : SPELLINGS.some((text) => matchesShape(member, text)),
  );
}
