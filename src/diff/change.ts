import { descriptionLines } from "../model/descriptions.js";
import { orNull, resolve, type Shape } from "../model/shape.js";
import { joinText } from "../model/wording.js";
import { WIRE_FORMS } from "../schema/literals.js";

export interface Change {
  tool: string;
  /** Such as `arguments.filter.labels[]`; absent for the tool as a whole. */
  path?: string;
  message: string;
  breaking: boolean;
}

/**
 * Arguments break when a value that was allowed no longer is. Results break
 * when a value may come that was not promised.
 */
export type Side = "arguments" | "result";

/** What a difference does to the set of values. */
export type Effect = "narrows" | "widens" | "both" | "neither";

export function breaks(effect: Effect, side: Side): boolean {
  return (
    effect === "both" ||
    effect === (side === "arguments" ? "narrows" : "widens")
  );
}

export interface Difference {
  /** The way down from the shapes compared, such as `.name`. */
  step?: string;
  message: string;
  effect: Effect;
}

export interface Pair {
  step: string;
  before: Shape;
  after: Shape;
  /** Their descriptions were compared with those of the properties or the unions that hold them. */
  areWordsCompared?: boolean;
}

/** How two shapes differ in themselves, and which of their parts to compare next. */
export interface Comparison {
  differences: Difference[];
  pairs: Pair[];
}

/** `added`, `removed` or `changed`, with the values, or undefined if they are equal. */
export function describeChange(
  what: string,
  before: unknown,
  after: unknown,
): string | undefined {
  const [was, is] = [JSON.stringify(before), JSON.stringify(after)];
  if (was === is) return undefined;
  if (was === undefined) return `${what} ${is} added`;
  return is === undefined
    ? `${what} ${was} removed`
    : `${what} changed from ${was} to ${is}`;
}

/** All that the model reads of a value. Which schema holds the words depends on `$defs` and on how null is written. */
export function wordsOf(
  shape: Shape,
  description?: string,
): string | undefined {
  const parts = [shape, orNull(resolve(shape)) ?? shape].map(resolve);
  return joinText(description, ...parts.flatMap(descriptionLines));
}

/** A catalog tells `Uint8Array` from `string` by a line of the description alone. */
const saysBytes = (text = ""): boolean =>
  text.split("\n").includes(WIRE_FORMS.Uint8Array.description!);

/** Words can be long, so only the fact is told. White space does not count. */
export function wording(
  what: string,
  before: string | undefined,
  after: string | undefined,
  step?: string,
): Difference[] {
  const squeeze = (text: string | undefined) => text?.replace(/\s+/g, " ");
  if (squeeze(before) === squeeze(after)) return [];
  if (saysBytes(before) !== saysBytes(after)) {
    const message = saysBytes(after) ? "now base64" : "no longer base64";
    return [{ step, message, effect: "both" }];
  }
  const verb =
    before === undefined
      ? "added"
      : after === undefined
        ? "removed"
        : "changed";
  return [{ step, message: `${what} ${verb}`, effect: "neither" }];
}
