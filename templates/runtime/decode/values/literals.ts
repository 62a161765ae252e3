import type { Decoder } from "../decoder.js";
import { digitsOf, exactly, isNumber } from "./numbers.js";
import { show, type Key, type Literal } from "../wording.js";

/** What a repair needs to know of a list of literals, however long that is. */
interface LiteralIndex {
  all: Set<unknown>;
  /** Undefined where two differ only in case. */
  byLowerCase: Map<string, string | undefined>;
  longest: number;
  hasNumbers: boolean;
}

const literalIndexes = /* @__PURE__ */ new WeakMap<object, LiteralIndex>();

function indexLiterals(allowed: Iterable<Literal>): LiteralIndex {
  const index: LiteralIndex = {
    all: new Set(allowed),
    byLowerCase: new Map(),
    longest: 0,
    hasNumbers: false,
  };
  for (const value of allowed) {
    if (typeof value === "number") index.hasNumbers = true;
    if (typeof value !== "string") continue;
    const text = value.toLowerCase();
    index.byLowerCase.set(
      text,
      index.byLowerCase.has(text) ? undefined : value,
    );
    index.longest = Math.max(index.longest, text.length);
  }
  literalIndexes.set(allowed, index);
  return index;
}

const asSent = (value: unknown): unknown =>
  isNumber(value) ? exactly(value) : value;

/** Repairs or refuses a value that is none of the `allowed` as it stands. */
export function otherLiteral<T extends Literal>(
  input: unknown,
  d: Decoder,
  key: Key,
  allowed: Iterable<T>,
): T {
  if (!d.careful || d.stopped) return d.fault(key, "");
  const { all, byLowerCase, longest, hasNumbers } =
    literalIndexes.get(allowed) ?? indexLiterals(allowed);
  const fits = (value: unknown) => all.has(asSent(value));
  const sent = byLowerCase.size > 0 ? input : d.unwrap(input, key, fits);
  if (fits(sent)) return asSent(sent) as T;

  const digits = hasNumbers ? undefined : digitsOf(input);
  const text = typeof input === "string" ? input : digits;
  const isShort = text !== undefined && text.length <= longest;
  const meant = isShort ? byLowerCase.get(text.toLowerCase()) : undefined;
  if (meant !== undefined) {
    const isListed = d.listingBudget > 0;
    const message = isListed ? `read ${show(input)} as ${show(meant)}` : "";
    return d.repair(key, message, meant as T);
  }
  if (!d.describes) return d.fault(key, "");
  const problem = input === undefined ? "is missing" : `got ${show(input)}`;
  return d.fault(key, problem, { sent: input, allowed });
}
