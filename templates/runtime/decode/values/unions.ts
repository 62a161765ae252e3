import { adopt, findClosest, findFit } from "./attempts.js";
import { isObject, type Decode, type Decoder } from "../decoder.js";
import { otherLiteral } from "./literals.js";
import { digitsOf } from "./numbers.js";
import { INVALID } from "../pass.js";
import type { Key, Literal } from "../wording.js";

type Decoders = readonly Decode<unknown>[];

interface Member {
  decode: Decode<unknown>;
  keys: readonly string[] | undefined;
  takesEmpty: boolean;
}

/** With `keys`, an object that takes no others. `takesEmpty` if it needs none. */
export function unionMember(
  decode: Decode<unknown>,
  keys?: readonly string[],
  takesEmpty: boolean = !keys,
): Member {
  return { decode, keys, takesEmpty };
}

/** The members that could take an object, by any one key of it. */
class MemberIndex {
  readonly all: Decode<unknown>[] = [];
  private readonly open: Decode<unknown>[] = [];
  private readonly empty: Decode<unknown>[] = [];
  private readonly byKey = new Map<string, Decode<unknown>[]>();

  constructor(members: readonly Member[]) {
    for (const { decode, keys, takesEmpty } of members) {
      this.all.push(decode);
      if (takesEmpty) this.empty.push(decode);
      for (const name of keys ?? this.byKey.keys()) {
        if (!this.byKey.has(name)) this.byKey.set(name, [...this.open]);
        this.byKey.get(name)!.push(decode);
      }
      if (!keys) this.open.push(decode);
    }
  }

  candidates(input: unknown): Decoders {
    if (this.byKey.size === 0 || !isObject(input)) return this.all;
    let fewest: Decoders | undefined;
    for (const name in input) {
      if (input[name] === undefined) continue;
      const takers = this.byKey.get(name) ?? this.open;
      if (!fewest || takers.length < fewest.length) fewest = takers;
      if (fewest.length <= 1) break;
    }
    return fewest ?? this.empty;
  }

  knowsEveryKey(decode: Decode<unknown>, input: unknown): boolean {
    for (const name in input as object)
      if (!(this.byKey.get(name) ?? this.open).includes(decode)) return false;
    return true;
  }
}

/** Several members that take the same kind of JSON, and have no tag. */
export class UntaggedUnion {
  private readonly members: () => Member[];
  private index: MemberIndex | undefined;

  constructor(members: () => Member[]) {
    this.members = members;
  }

  decode<T>(input: unknown, d: Decoder, key: Key): T {
    if (d.stopped) return INVALID;
    const index = (this.index ??= new MemberIndex(this.members()));
    const candidates = index.candidates(input);
    const only = candidates.length === 1 && candidates[0];
    if (only && (!d.describes || index.knowsEveryKey(only, input)))
      return only(input, d, key) as T;

    // A list that is kept is filled in place, where the next member would see it.
    d.inPlace = false;
    const { branching, memory } = d;
    if (!branching) d.memory = undefined;
    d.branching = true;
    let fit = searchOnce(findFit, input, d, key, candidates);
    if (fit === "none" && d.describes)
      fit = searchOnce(findClosest, input, d, key, index.all, index);
    d.branching = branching;
    if (!branching) d.memory = memory;
    if (typeof fit === "object") return adopt(d, fit);
    return d.fault(key, "fits no alternative exactly, and several if repaired");
  }
}

/** A search that holds further searches is remembered, or time would be exponential. */
function searchOnce<Found>(
  search: (input: unknown, d: Decoder, key: Key, members: Decoders) => Found,
  input: unknown,
  d: Decoder,
  key: Key,
  members: Decoders,
  aspect: object = members,
): Found {
  const branchCount = ++d.branchCount;
  const known = d.recall(input, aspect) as Found | undefined;
  if (known) return known;
  const found = search(input, d, key, members);
  const isNested = d.branchCount > branchCount && typeof input === "object";
  if (!isNested) return found;
  d.workBudget -= 8;
  return d.remember(input, aspect, found);
}

type Variant = readonly [decode: Decode<unknown>, tags: readonly Literal[]];

export function unionVariant(
  decode: Decode<unknown>,
  ...tags: Literal[]
): Variant {
  return [decode, tags];
}

/** Objects that are told apart by one property, and too many for a `switch`. */
export class TaggedUnion {
  private readonly variants: () => Variant[];
  private readonly byTag = new Map<unknown, Decode<unknown>>();
  private readonly tags: Literal[] = [];

  constructor(variants: () => Variant[]) {
    this.variants = variants;
  }

  decode<T>(input: unknown, d: Decoder, key: Key, tag: string): T {
    if (this.tags.length === 0)
      for (const [decode, tags] of this.variants())
        for (const value of tags) {
          this.byTag.set(value, decode);
          this.tags.push(value);
        }
    const decode = this.byTag.get((input as Record<string, unknown>)[tag]);
    if (decode) return decode(input, d, key) as T;
    return retag(input, d, key, tag, this.tags, (repaired) =>
      this.decode<T>(repaired, d, key, tag),
    );
  }
}

/** An object whose tag is none of the union's, unless it can be repaired. */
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
  const meant = d.close(otherLiteral(raw[tag], d, tag, allowed));
  if (meant === undefined) return INVALID;
  return decode({ ...raw, [tag]: meant }, d, key);
}

const holdsValue = (value: unknown): boolean =>
  value !== null && typeof value !== "string";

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
  const sent = d.unwrap(input, key, holdsValue);
  return Object.is(sent, input)
    ? d.refuse(key, expected, input)
    : decode(sent, d, key);
}
