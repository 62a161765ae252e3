import type { Issue } from "./calls.js";
import { identityOf } from "./decoder-identity.js";
import { HINT, type Literal } from "./decoder-wording.js";
import {
  digitsOf,
  INVALID,
  MAX_ISSUES,
  type Decode,
  type Decoder,
  type Key,
} from "./decoder.js";

interface Attempt {
  value: unknown;
  faults: number;
  issues: Issue[];
  repairs: Issue[];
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
  const { faults, issues, repairs, strictForms, room } = d;
  d.faults = d.strictForms = 0;
  d.issues = [];
  d.repairs = [];
  const outcome = {
    value: decode(input, d, key),
    faults: d.faults,
    issues: d.issues,
    repairs: d.repairs,
    strictForms: d.strictForms,
    size: room - d.room,
  };
  d.faults = faults;
  d.issues = issues;
  d.repairs = repairs;
  d.strictForms = strictForms;
  d.room = room;
  return outcome;
}

function adopt(d: Decoder, outcome: Attempt): unknown {
  d.faults += outcome.faults;
  d.issues.push(...outcome.issues.slice(0, MAX_ISSUES - d.issues.length));
  for (const repair of outcome.repairs) d.repairs.push(repair);
  d.strictForms += outcome.strictForms;
  d.spend(outcome.size);
  return outcome.value;
}

/** Closer is a fault that lies deeper, then fewer faults, a slip counting little. */
function isCloser(a: Attempt, b: Attempt): boolean {
  const reach = ({ issues }: Attempt) =>
    Math.min(...issues.map(({ path }) => path.split(/[.[]/).length));
  const weight = ({ faults, issues }: Attempt) =>
    faults -
    issues.filter(({ message }) => message.includes(HINT)).length * 0.9;
  return (reach(a) - reach(b) || weight(b) - weight(a)) > 0;
}

/** Decodes as one of several members that take the same kind of JSON. */
export function oneOf<T>(
  input: unknown,
  d: Decoder,
  key: Key,
  members: readonly Decode<T>[],
  nested = false,
): T {
  const fitting: Attempt[] = [];
  let closest: Attempt | undefined;
  for (const decode of members) {
    // Members that hold further unions would otherwise take exponential time.
    const outcome = nested
      ? d.remember(input, decode, () => attempt(input, d, key, decode))
      : attempt(input, d, key, decode);
    if (outcome.faults > 0) {
      if (!closest || (d.careful && isCloser(outcome, closest)))
        closest = outcome;
    } else if (outcome.repairs.length + outcome.strictForms > 0)
      fitting.push(outcome);
    else return adopt(d, outcome) as T;
  }
  const [first, ...others] = fitting;
  if (!first) return adopt(d, closest!) as T;
  const reading = (outcome: Attempt) => identityOf(d, outcome.value);
  if (others.every((other) => reading(other) === reading(first)))
    return adopt(d, first) as T;
  return d.fault(key, "fits no alternative exactly, and several if repaired");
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
