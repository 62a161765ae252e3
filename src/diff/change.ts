import type { Shape } from "../model/shape.js";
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
  /** Their descriptions were compared along with their properties'. */
  isProperty?: true;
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
