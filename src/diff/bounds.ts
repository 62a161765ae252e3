import { isMultiple } from "../../templates/runtime/decode/values/checks.js";
import {
  CONSTRAINT_NAMES,
  rangeOf,
  type ConstraintName,
  type Constraints,
} from "../model/constraints.js";
import { describeChange, type Difference, type Effect } from "./change.js";

/** One difference for each constraint that changed, judged by the values that it lets through. */
export function compareConstraints(
  before: Constraints = {},
  after: Constraints = {},
): Difference[] {
  return CONSTRAINT_NAMES.flatMap((name): Difference[] => {
    const [was, is] = [before[name], after[name]];
    if (was === is) return [];
    const message =
      was === true || is === true
        ? `@${name} ${is ? "added" : "removed"}`
        : describeChange(`@${name}`, was, is)!;
    return [
      {
        message,
        effect: effectOf(
          !implies(before, after, name),
          !implies(after, before, name),
        ),
      },
    ];
  });
}

function effectOf(narrows: boolean, widens: boolean): Effect {
  if (narrows) return widens ? "both" : "narrows";
  return widens ? "widens" : "neither";
}

/** Whether every value that meets `given` is sure to meet one constraint of `other`. */
function implies(
  given: Constraints,
  other: Constraints,
  name: ConstraintName,
): boolean {
  const bound = other[name];
  if (bound === undefined) return true;
  const limit = Number(bound);
  const [least, most] = rangeOf(given);
  switch (name) {
    case "integer":
      return Number.isInteger(given.multipleOf);
    case "minimum":
      return least >= limit;
    case "maximum":
      return most <= limit;
    case "exclusiveMinimum":
      return least > limit || (given.exclusiveMinimum ?? -Infinity) >= limit;
    case "exclusiveMaximum":
      return most < limit || (given.exclusiveMaximum ?? Infinity) <= limit;
    case "multipleOf":
      return [given.multipleOf, given.integer && 1].some(
        (step) => step && isMultiple(step, limit),
      );
    case "minLength":
    case "minItems":
      return (given[name] ?? 0) >= limit;
    case "maxLength":
    case "maxItems":
      return (given[name] ?? Infinity) <= limit;
    case "format":
      return given.format === "uri" && bound === "uri-reference";
    case "uniqueItems":
      return (given.maxItems ?? Infinity) <= 1;
    case "pattern":
    case "choices":
      return false;
  }
}
