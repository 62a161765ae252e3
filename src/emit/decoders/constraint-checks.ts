import {
  CONSTRAINTS,
  FORMATS,
  listConstraints,
  type Bound,
  type ConstraintName,
  type Constraints,
} from "../../model/constraints.js";
import { literal, quote } from "../print/code.js";
import type { DecoderWriter } from "./writer.js";

/** Stops at the first failure, so that a length limit also bounds a pattern's work. */
export function constraintChecks(
  writer: DecoderWriter,
  constraints: Constraints | undefined,
  place: string,
  subject = "value",
  refuse = "refuse",
): string[] {
  return listConstraints(constraints).flatMap(([name, bound]) => {
    const { test, wording } = CONSTRAINTS[name];
    if (!test) return [];
    const code = test(boundCode(writer, name, bound, place)).replace(
      "value",
      subject,
    );
    const helper = /^(\w+)\(/.exec(code);
    if (helper) writer.imports.use(helper[1]!);
    return `if (${negate(code)}) return d.${refuse}(key, ${quote(wording(String(bound)))}, ${subject});`;
  });
}

function boundCode(
  writer: DecoderWriter,
  name: ConstraintName,
  bound: Bound,
  place: string,
): string {
  if (name === "format") return FORMATS.get(String(bound))!;
  if (name !== "pattern") return literal(bound);
  // No literal, which the compiler would check against the project's target.
  return writer.constant(
    `${place}Pattern`,
    `/* @__PURE__ */ new RegExp(${literal(bound)}, "u")`,
  );
}

const OPPOSITES: Record<string, string> = {
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
};

/** Sound for comparisons too, as NaN is refused before any check. */
function negate(test: string): string {
  const opposite = test.replace(/[<>]=?/, (operator) => OPPOSITES[operator]!);
  return opposite === test ? `!${test}` : opposite;
}
