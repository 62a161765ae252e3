import type { Issue } from "../dispatch/calls.js";
import { identityOf } from "./identity.js";
import { digitsOf } from "./numbers.js";
import { HINT, type Literal, type Key } from "./wording.js";
import {
  INVALID,
  MAX_ISSUES,
  type Decode,
  type Decoder,
  type Repairs,
} from "./decoder.js";

interface Attempt {
  value: unknown;
  faults: number;
  issues: Issue[];
  reach: number;
  repairs: Repairs;
  slips: number;
  strictForms: number;
  size: number;
}

/** Decodes on a clean slate, leaving the decoder as it was. */
function attempt(
  input: unknown,
  d: Decoder,
  key: Key,
  decode: Decode<unknown>,
): Attempt {
  const { faults, issues, reach, repairs, slips, strictForms, room } = d;
  d.faults = d.slips = d.strictForms = 0;
  d.issues = [];
  d.repairs = [];
  const value = decode(input, d, key);
  const outcome = {
    value: d.faults > 0 ? INVALID : value,
    faults: d.faults,
    issues: d.issues,
    reach: d.reach,
    repairs: d.repairs,
    slips: d.slips,
    strictForms: d.strictForms,
    size: room - d.room,
  };
  d.faults = faults;
  d.issues = issues;
  d.reach = reach;
  d.repairs = repairs;
  d.slips = slips;
  d.strictForms = strictForms;
  d.room = room;
  return outcome;
}

function adopt(d: Decoder, outcome: Attempt): never {
  if (outcome.faults > 0) {
    d.count(outcome.faults, outcome.reach);
    d.issues.push(...outcome.issues.slice(0, MAX_ISSUES - d.issues.length));
  }
  if (outcome.repairs.length > 0) d.repairs.push(outcome.repairs);
  d.slips += outcome.slips;
  d.strictForms += outcome.strictForms;
  d.spend(outcome.size);
  return outcome.value as never;
}

/** Closer is a fault that lies deeper, then fewer faults, a typo counting little. */
function isCloser(a: Attempt, b: Attempt): boolean {
  const weight = ({ faults, issues }: Attempt) =>
    faults -
    issues.filter(({ message }) => message.includes(HINT)).length * 0.9;
  return (a.reach - b.reach || weight(b) - weight(a)) > 0;
}

/** The member that fits as written, else in a strict form, else if repaired. */
function choose(
  input: unknown,
  d: Decoder,
  key: Key,
  members: readonly Decode<unknown>[],
): Attempt {
  const fitting: Attempt[] = [];
  let closest: Attempt | undefined;
  for (const decode of members) {
    const outcome = attempt(input, d, key, decode);
    if (outcome.faults > 0) {
      if (!closest || (d.careful && isCloser(outcome, closest)))
        closest = outcome;
    } else if (outcome.repairs.length + outcome.strictForms > 0)
      fitting.push(outcome);
    else return outcome;
  }
  const asSent = fitting.filter(({ slips }) => slips === 0);
  const [first, ...others] = asSent.length > 0 ? asSent : fitting;
  if (!first) return closest!;
  const reading = (outcome: Attempt) => identityOf(d, outcome.value);
  if (others.every((other) => reading(other) === reading(first))) return first;
  const message = "fits no alternative exactly, and several if repaired";
  return attempt(input, d, key, () => d.fault(key, message));
}

/**
 * Decodes as one of several members that take the same kind of JSON. Where they
 * hold further unions, those are tried only once, or time would be exponential.
 */
export function oneOf<T>(
  input: unknown,
  d: Decoder,
  key: Key,
  members: readonly Decode<T>[],
  nested = false,
): T {
  // A list that is kept is filled in place, where the next member would see it.
  d.keeps = false;
  if (!nested) return adopt(d, choose(input, d, key, members));
  if (d.branching) {
    // The list is new on each call, so a token stands for its members.
    let union: unknown;
    for (const member of members) union = d.remember(union, member, Symbol);
    const chosen = () => choose(input, d, key, members);
    return adopt(d, d.remember(input, union, chosen));
  }
  const { memory } = d;
  d.memory = undefined;
  d.branching = true;
  const outcome = choose(input, d, key, members);
  d.memory = memory;
  d.branching = false;
  return adopt(d, outcome);
}

/** An object whose tag is none of the union's, unless by a repairable slip. */
export function retag<T>(
  input: unknown,
  d: Decoder,
  key: Key,
  tag: string,
  allowed: readonly Literal[],
  decode: Decode<T>,
): T {
  const raw = d.open(input, key);
  if (raw === undefined) return INVALID;
  const meant = d.close(d.literal(raw[tag], tag, allowed));
  if (meant === undefined) return INVALID;
  return decode({ ...raw, [tag]: meant }, d, key);
}

/** A kind of JSON that no member of the union takes as it is. */
export function otherKind<T>(
  input: unknown,
  d: Decoder,
  key: Key,
  expected: string,
  takesString: boolean,
  decode: Decode<T>,
): T {
  const digits = takesString && d.careful ? digitsOf(input) : undefined;
  if (digits !== undefined) return decode(d.string(input, key), d, key);
  const holdsValue = (value: unknown) =>
    value !== null && typeof value !== "string";
  const sent = d.unwrap(input, key, holdsValue);
  return Object.is(sent, input)
    ? d.refuse(key, expected, input)
    : decode(sent, d, key);
}
