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
  /** A server may compile it into a grammar, so patterns and bounds must fit one. */
  fitsGrammars?: true;
  /**
   * What a grammar cannot hold is also stated under two `not`s. Grammars skip
   * them, so the schema stays exact for whoever validates with it.
   */
  staysExact?: true;
  /** Other keywords that a provider may lack. */
  lacks: readonly Feature[];
  recursion: "anywhere" | "through optional properties" | "nowhere";
  /** Arrays need `items` even beside `prefixItems`. */
  needsItems?: true;
  /** Draft 7 would hold a tuple's first elements to the `items` of its rest. */
  omitsTupleRest?: true;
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

/** The same, for a request to any server. */
export const PORTABLE: Dialect = { ...NATURAL, fitsGrammars: true };

/** Whether a natural schema that `isPortable` is this dialect's too. */
export function reusesBaseSchema({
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
