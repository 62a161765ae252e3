import { CHOICES_KEYWORD } from "../model/choices.js";
import {
  listConstraints,
  type Bound,
  type ConstraintName,
  type Constraints,
} from "../model/constraints.js";
import type { JsonObject } from "../model/json.js";
import type { Dialect } from "./dialect.js";
import { simplifyPattern } from "./simple-pattern.js";

/** A grammar has a rule for each repetition, and llama.cpp refuses near 2,000. */
const MAX_COUNT = 1000;

export interface PlacedConstraints {
  keywords: JsonObject;
  /** Those that the keywords do not state in full, for the description. */
  moved: [ConstraintName, Bound][];
  /** A grammar takes all of them as they are written. */
  isPortable: boolean;
}

/** Sorts a value's constraints into the dialect's keywords, and words. */
export function placeConstraints(
  constraints: Constraints | undefined,
  dialect: Dialect,
): PlacedConstraints {
  const keywords: JsonObject = {};
  const moved: PlacedConstraints["moved"] = [];
  let isPortable = true;
  for (const [name, bound] of listConstraints(constraints)) {
    if (name === "integer") {
      keywords.type = "integer";
      continue;
    }
    if (name === "choices") {
      keywords[CHOICES_KEYWORD] = bound;
      continue;
    }
    const fitted = forGrammar(name, bound, !!constraints?.integer);
    isPortable &&= fitted?.bound === bound;
    const sent = dialect.fitsGrammars ? fitted : { bound, isExact: true };
    const isKept = sent && dialect.keeps(name, sent.bound);
    if (isKept) keywords[name] = sent.bound;
    if (!isKept || !sent.isExact) moved.push([name, bound]);
  }
  if (dialect.staysExact && moved.length > 0)
    keywords.not = { not: Object.fromEntries(moved) };
  return { keywords, moved, isPortable };
}

/**
 * Servers such as llama.cpp compile all of a request's schemas into one grammar,
 * so a single keyword that they cannot compile spoils the request.
 */
function forGrammar(
  name: ConstraintName,
  bound: Bound,
  isInteger: boolean,
): { bound: Bound; isExact: boolean } | undefined {
  if (name === "pattern") {
    const simple = simplifyPattern(String(bound));
    return simple && { bound: simple.pattern, isExact: simple.isExact };
  }
  const isCount = /^m(in|ax)(Length|Items)$/.test(name);
  if (isCount && Number(bound) > MAX_COUNT) return undefined;
  // llama.cpp reads an integer's bounds into 64 bits.
  if (isInteger && Math.abs(Number(bound)) > Number.MAX_SAFE_INTEGER)
    return undefined;
  return { bound, isExact: true };
}
