import { orNull, resolve, type Shape } from "../model/shape.js";
import { compareConstraints } from "./bounds.js";
import {
  breaks,
  wording,
  wordsOf,
  type Change,
  type Comparison,
  type Pair,
  type Side,
} from "./change.js";
import { compareLists, compareObjects } from "./containers.js";
import { familyOf, Members } from "./members.js";
import { compareUnions } from "./unions.js";

class PairMap<T> {
  readonly #rows = new Map<Shape, Map<Shape, T>>();

  get(before: Shape, after: Shape): T | undefined {
    return this.#rows.get(before)?.get(after);
  }

  set(before: Shape, after: Shape, value: T): void {
    this.#rows.set(
      before,
      (this.#rows.get(before) ?? new Map()).set(after, value),
    );
  }
}

/** The changes between two shapes. One to a type that is used in many places is told once, at the nearest. */
export function diffShapes(
  before: Shape,
  after: Shape,
  side: Side,
): Omit<Change, "tool">[] {
  const verdicts = new PairMap<boolean | undefined>();
  const assumed: [Shape, Shape][] = [];
  const members = new Map<Shape, Members>();

  function membersOf(shape: Shape): Members {
    if (!members.has(shape)) members.set(shape, new Members(shape));
    return members.get(shape)!;
  }

  function compare(old: Shape, current: Shape): Comparison {
    const [was, is] = [resolve(old), resolve(current)];
    if (
      (was.kind === "object" || was.kind === "record") &&
      (is.kind === "object" || is.kind === "record")
    )
      return compareObjects(was, is, side);
    if (
      (was.kind === "array" || was.kind === "tuple") &&
      (is.kind === "array" || is.kind === "tuple")
    )
      return compareLists(was, is);
    if (
      familyOf(was) === familyOf(is) &&
      /^(string|number|any)$/.test(familyOf(was))
    )
      return {
        differences: compareConstraints(was.constraints, is.constraints),
        pairs: [],
      };
    return compareUnions(membersOf(was), membersOf(is), side, isSafe);
  }

  /** A pair is taken to be safe while it is examined, which is what ends a recursive type. */
  function isSafe(old: Shape, current: Shape): boolean {
    const known = verdicts.get(old, current);
    if (known !== undefined) return known;
    const mark = assumed.length;
    assumed.push([old, current]);
    verdicts.set(old, current, true);
    const { differences, pairs } = compare(old, current);
    if (
      !differences.some(({ effect }) => breaks(effect, side)) &&
      pairs.every((pair) => isSafe(pair.before, pair.after))
    )
      return true;
    // What was found safe meanwhile may have rested on this pair.
    for (const pair of assumed.splice(mark)) verdicts.set(...pair, undefined);
    verdicts.set(old, current, false);
    return false;
  }

  const changes: Omit<Change, "tool">[] = [];
  const told = new PairMap<true>();
  const queue: [path: string, pair: Pair][] = [
    [side, { step: "", before, after }],
  ];
  for (const [path, pair] of queue) {
    const [was, is] = [resolve(pair.before), resolve(pair.after)];
    if (told.get(was, is)) continue;
    told.set(was, is, true);
    const { differences, pairs } = compare(was, is);
    const words = pair.areWordsCompared
      ? []
      : wording("description", wordsOf(was), wordsOf(is));
    for (const { step = "", message, effect } of [...differences, ...words])
      changes.push({
        path: path + step,
        message,
        breaking: breaks(effect, side),
      });
    const isNullable = !!(orNull(was) ?? orNull(is));
    for (const next of pairs)
      queue.push([path + next.step, { areWordsCompared: isNullable, ...next }]);
  }
  return changes;
}
