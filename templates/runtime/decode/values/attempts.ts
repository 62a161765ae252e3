// Choosing between members of a union that could each take a value.
import type { Issue } from "../../dispatch/calls.js";
import type { Decode, Decoder } from "../decoder.js";
import { isEqual } from "./equality.js";
import { nearest } from "../nearest.js";
import { INVALID, type Fault } from "../pass.js";
import type { Key } from "../wording.js";

/** What decoding as one member would add to the pass. */
export interface Attempt {
  value: unknown;
  faultCount: number;
  faults: readonly Fault[];
  reach: number;
  repairs: readonly Issue[];
  repairCount: number;
  nullCount: number;
  strictForms: number;
  size: number;
}

const NOTHING: readonly never[] = [] as never;

/** Stands for each failed attempt that nobody will describe. */
const FAILED = { faultCount: 1 } as Attempt;

const takeFrom = <T>(list: T[], start: number): readonly T[] =>
  list.length > start ? list.splice(start) : NOTHING;

/** Decodes on a clean slate, leaving the decoder as it was. */
function attempt(
  input: unknown,
  d: Decoder,
  key: Key,
  decode: Decode<unknown>,
  budget: number,
): Attempt {
  const { faultCount, faultBudget, reach, sizeBudget } = d;
  const { repairCount, nullCount, strictForms } = d;
  const faultsBefore = d.faults.length;
  const repairsBefore = d.repairs.length;
  d.faultCount = 0;
  d.faultBudget = budget;
  const value = decode(input, d, key);
  const repairs = takeFrom(d.repairs, repairsBefore);
  const isDropped = d.faultCount > 0 && budget === 1;
  const outcome = isDropped
    ? FAILED
    : {
        value: d.faultCount > 0 ? INVALID : value,
        faultCount: d.faultCount,
        faults: takeFrom(d.faults, faultsBefore),
        reach: d.reach,
        repairs,
        repairCount: d.repairCount - repairCount,
        nullCount: d.nullCount - nullCount,
        strictForms: d.strictForms - strictForms,
        size: sizeBudget - d.sizeBudget,
      };
  d.stopped = false;
  d.faultCount = faultCount;
  d.faultBudget = faultBudget;
  d.reach = reach;
  d.repairCount = repairCount;
  d.nullCount = nullCount;
  d.strictForms = strictForms;
  d.sizeBudget = sizeBudget;
  return outcome;
}

export function adopt(d: Decoder, outcome: Attempt): never {
  if (outcome.faultCount > 0) {
    d.faults.push(...outcome.faults);
    d.count(outcome.faultCount, outcome.reach);
  }
  if (outcome.repairs.length > 0) d.repairs.push(...outcome.repairs);
  d.repairCount += outcome.repairCount;
  d.nullCount += outcome.nullCount;
  d.strictForms += outcome.strictForms;
  d.spend(outcome.size);
  return outcome.value as never;
}

export type Fit = Attempt | "none" | "several";

/** The member that fits as written, else in a strict form, else if repaired. */
export function findFit(
  input: unknown,
  d: Decoder,
  key: Key,
  members: readonly Decode<unknown>[],
): Fit {
  let best: Attempt | undefined;
  let isAmbiguous = false;
  for (let i = 0; i < members.length; i++) {
    d.work(2);
    const outcome = attempt(input, d, key, members[i]!, 1);
    if (outcome === FAILED) continue;
    const { repairCount, nullCount, strictForms } = outcome;
    if (repairCount + nullCount + strictForms === 0) return outcome;
    if (!best || (repairCount === 0 && best.repairCount > 0)) {
      best = outcome;
      isAmbiguous = false;
    } else if (repairCount === 0 || best.repairCount > 0)
      isAmbiguous ||= !isEqual(best.value, outcome.value);
  }
  return isAmbiguous ? "several" : (best ?? "none");
}

/** How many faults an attempt has, where a misspelt key counts for little. */
function weigh(d: Decoder, { faults }: Attempt): number {
  let weight = 0;
  for (const { isUnknownKey, sent, allowed } of faults) {
    const known = isUnknownKey && d.weighingBudget > 0 && (allowed as string[]);
    d.weighingBudget -= known ? 1 + (known.length >> 3) : 1;
    weight += known && nearest(sent as string, known) ? 0.1 : 1;
  }
  return weight;
}

/** Of members that all fail, the one whose fault lies deepest, then is lightest. */
export function findClosest(
  input: unknown,
  d: Decoder,
  key: Key,
  members: readonly Decode<unknown>[],
): Attempt {
  let closest: Attempt | undefined;
  let lightest = 0;
  for (const decode of members) {
    if (closest && (d.weighingBudget <= 0 || d.workBudget <= 0)) break;
    const outcome = attempt(input, d, key, decode, d.faultBudget);
    const weight = weigh(d, outcome);
    if (closest && (outcome.reach - closest.reach || lightest - weight) <= 0)
      continue;
    closest = outcome;
    lightest = weight;
  }
  return closest!;
}
