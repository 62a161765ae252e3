import type { Shape } from "../model/shape.js";
import type { Comparison, Difference, Pair, Side } from "./change.js";
import { familyOf, type Members } from "./members.js";

const MAX_SHOWN = 8;

/**
 * Compares any two shapes as unions. Each member that was allowed (for
 * arguments) or that may now come (for results) needs a member on the other
 * side that is safe for it.
 */
export function compareUnions(
  before: Members,
  after: Members,
  side: Side,
  isSafe: (before: Shape, after: Shape) => boolean,
): Comparison {
  const [needy, offered] =
    side === "arguments" ? [before, after] : [after, before];
  const pairOf = (own: Shape, other: Shape): Pair => ({
    step: needy.types.length > 1 ? `(${nameOf(own, needy)})` : "",
    before: side === "arguments" ? own : other,
    after: side === "arguments" ? other : own,
  });
  const safePair = (own: Shape, index: number): Pair | undefined => {
    for (const other of offered.candidates(own, index)) {
      const pair = pairOf(own, other);
      if (isSafe(pair.before, pair.after)) return pair;
    }
    return undefined;
  };

  const pairs: Pair[] = [];
  const unmet = literalsBeyond(needy, offered);
  for (const [index, type] of offered.isAny ? [] : needy.types.entries()) {
    const whole = safePair(type, index);
    const parts = whole
      ? [whole]
      : offered.split(type)?.map((part) => safePair(part, index));
    if (parts?.every((part) => part !== undefined)) pairs.push(...parts);
    else if (!offered.hasEach(type)) {
      const other = offered.counterpart(type);
      if (other && isAlike(type, other, needy)) pairs.push(pairOf(type, other));
      else unmet.push(nameOf(type, needy));
    }
  }
  const paired = new Set(pairs.flatMap((pair) => [pair.before, pair.after]));
  const spare = [
    ...literalsBeyond(offered, needy),
    ...offered.types
      .filter(
        (type) => !needy.isAny && !paired.has(type) && !needy.hasEach(type),
      )
      .map((type) => nameOf(type, offered)),
  ];
  const [lost, gained] = side === "arguments" ? [unmet, spare] : [spare, unmet];
  return { differences: describe(lost, gained, side), pairs };
}

/** A member that is gone must not be reported as having turned into one that was there all along. */
function isAlike(type: Shape, other: Shape, members: Members): boolean {
  return members.counterpart(other) === type;
}

function literalsBeyond(members: Members, others: Members): string[] {
  if (others.isAny) return [];
  return [...members.literals]
    .filter((value) => !others.has(value))
    .map((value) => JSON.stringify(value));
}

function describe(lost: string[], gained: string[], side: Side): Difference[] {
  const [noLonger, now] =
    side === "arguments"
      ? ["no longer takes", "now takes"]
      : ["is no longer", "may now be"];
  const differences: Difference[] = [];
  if (lost.length)
    differences.push({
      message: `${noLonger} ${list(lost)}`,
      effect: "narrows",
    });
  if (gained.length)
    differences.push({ message: `${now} ${list(gained)}`, effect: "widens" });
  return differences;
}

function list(names: string[]): string {
  const more = names.length - MAX_SHOWN;
  return (
    names.slice(0, MAX_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "")
  );
}

function nameOf(type: Shape, members: Members): string {
  const tag = members.tagOf(type);
  if (tag !== undefined)
    return `${members.discriminator} = ${JSON.stringify(tag)}`;
  if (type.kind === "object")
    return `{ ${list(type.properties.map(({ name }) => name))} }`;
  const family = familyOf(type);
  if (family === "any") return "any JSON";
  if (family === "list") return "an array";
  if (family === "object") return "an object";
  return type.constraints?.integer ? "any integer" : `any ${family}`;
}
