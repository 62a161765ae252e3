import type { Bound, ConstraintName } from "../model/constraints.js";

/** The part of JSON Schema that one provider takes. */
export interface Dialect {
  /** Objects list every key they take, so maps and mixed tuples need other forms. */
  closed: boolean;
  /** No property may be optional. */
  requiresAll: boolean;
  /** Other keys are renamed. */
  keys?: RegExp;
  /** A constraint that is not kept moves into the description. */
  keeps(name: ConstraintName, bound: Bound): boolean;
  /** Other keywords that a provider may lack. */
  lacks: readonly Feature[];
  recursion: "anywhere" | "through optional properties" | "nowhere";
  /** Arrays need `items` even beside `prefixItems`. */
  needsItems?: true;
  /** Keys that are never required, whatever the type says. */
  neverRequires?: ReadonlySet<string>;
}

export type Feature =
  | "const"
  | "default"
  | "propertyNames"
  | "boolean enum"
  | "null in enum"
  | "items beside a list of types"
  | "$ref siblings";

/** JSON Schema 2020-12. */
export const NATURAL: Dialect = {
  closed: false,
  requiresAll: false,
  keeps: () => true,
  lacks: [],
  recursion: "anywhere",
};

/** Differs from natural schemas, if at all, only in keys and in `items` beside tuples. */
export function isNaturalAtHeart({
  closed,
  keeps,
  lacks,
  recursion,
}: Dialect): boolean {
  return (
    !closed &&
    keeps === NATURAL.keeps &&
    lacks.length === 0 &&
    recursion === NATURAL.recursion
  );
}

/** The formats that OpenAI and Anthropic both enforce in strict mode. */
export const STRICT_FORMATS =
  "date-time time date duration email hostname ipv4 ipv6 uuid".split(" ");

/** Free of lookaround, named groups, back references and Unicode classes. */
export function isPlainPattern(pattern: Bound): boolean {
  const tokens = String(pattern).match(/\\u\{|\\.|\(\?./g) ?? [];
  return !tokens.some((token) => /^\\[1-9kpP]|^\\u\{|^\(\?[^:]/.test(token));
}
