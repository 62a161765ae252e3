import { matchesShape } from "../model/matches-shape.js";
import type { Constraints } from "../model/constraints.js";
import {
  type ArrayShape,
  type ObjectShape,
  type Property,
  type RecordShape,
  type Shape,
  type TupleShape,
} from "../model/shape.js";
import { compareConstraints } from "./bounds.js";
import {
  describeChange,
  wording,
  wordsOf,
  type Comparison,
  type Difference,
  type Side,
} from "./change.js";

const STRING: Shape = { kind: "string" };

type Keyed = ObjectShape | RecordShape;
type List = ArrayShape | TupleShape;

const propertiesOf = (shape: Keyed): Map<string, Property> =>
  new Map(
    shape.kind === "object" ? shape.properties.map((p) => [p.name, p]) : [],
  );
const othersOf = (shape: Keyed) =>
  shape.kind === "object" ? shape.rest : shape.values;
const keysOf = (shape: Keyed) =>
  shape.kind === "record" ? shape.keys : STRING;

function stepTo(name: string): string {
  return /^[\p{L}_$][\p{L}\d_$]*$/u.test(name)
    ? `.${name}`
    : `[${JSON.stringify(name)}]`;
}

export function compareObjects(
  before: Keyed,
  after: Keyed,
  side: Side,
): Comparison {
  const { differences, pairs }: Comparison = { differences: [], pairs: [] };
  const [old, current] = [propertiesOf(before), propertiesOf(after)];
  const [oldOthers, others] = [othersOf(before), othersOf(after)];
  // Whoever reads a result passes over keys that it does not know.
  const newKey = side === "result" ? "neither" : "widens";

  for (const [name, was] of old) {
    const step = stepTo(name);
    const is = current.get(name);
    if (is) {
      differences.push(...compareProperties(was, is, step));
      pairs.push({
        step,
        before: was.shape,
        after: is.shape,
        areWordsCompared: true,
      });
      continue;
    }
    const isTaken = others !== undefined && matchesShape(keysOf(after), name);
    const effect = was.optional
      ? isTaken
        ? "neither"
        : "narrows"
      : isTaken
        ? "widens"
        : "both";
    differences.push({ step, message: "removed", effect });
    if (isTaken) pairs.push({ step, before: was.shape, after: others });
  }
  for (const [name, is] of current) {
    if (old.has(name)) continue;
    const step = stepTo(name);
    const message = is.optional ? "added, optional" : "added, required";
    differences.push({
      step,
      message,
      effect: is.optional ? newKey : "narrows",
    });
    if (oldOthers && matchesShape(keysOf(before), name))
      pairs.push({ step, before: oldOthers, after: is.shape });
  }
  if (oldOthers && others)
    pairs.push(
      { step: "[key]", before: keysOf(before), after: keysOf(after) },
      { step: "[*]", before: oldOthers, after: others },
    );
  else if (oldOthers)
    differences.push({
      message: "other keys are no longer allowed",
      effect: "narrows",
    });
  else if (others)
    differences.push({ message: "other keys are now allowed", effect: newKey });
  return { differences, pairs };
}

function compareProperties(
  was: Property,
  is: Property,
  step: string,
): Difference[] {
  const differences = wording(
    "description",
    wordsOf(was.shape, was.description),
    wordsOf(is.shape, is.description),
    step,
  );
  if (was.optional !== is.optional)
    differences.push(
      is.optional
        ? { step, message: "now optional", effect: "widens" }
        : { step, message: "now required", effect: "narrows" },
    );
  const message = describeChange("default", was.default, is.default);
  if (message) differences.push({ step, message, effect: "neither" });
  return differences;
}

const headOf = (list: List) => (list.kind === "tuple" ? list.elements : []);
const restOf = (list: List) => (list.kind === "tuple" ? list.rest : list.items);

/** A tuple's length, said as an array's would be. */
function boundsOf(list: List): Constraints {
  const { constraints = {} } = list;
  const required = headOf(list).filter(({ optional }) => !optional).length;
  return {
    ...constraints,
    minItems: Math.max(constraints.minItems ?? 0, required) || undefined,
    maxItems: restOf(list) ? constraints.maxItems : headOf(list).length,
  };
}

export function compareLists(before: List, after: List): Comparison {
  const [was, is] = [boundsOf(before), boundsOf(after)];
  const positions = Math.max(headOf(before).length, headOf(after).length);
  // Past the head, one more position stands for all the rest.
  const length = Math.min(
    positions + 1,
    was.maxItems ?? Infinity,
    is.maxItems ?? Infinity,
  );
  const at = (list: List, index: number): Shape =>
    headOf(list)[index]?.shape ?? restOf(list)!;
  return {
    differences: compareConstraints(was, is),
    pairs: Array.from({ length }, (_, index) => ({
      step: index < positions ? `[${index}]` : "[]",
      before: at(before, index),
      after: at(after, index),
    })),
  };
}
