import { rangeOf } from "../model/constraints.js";
import { matchesShape } from "../model/matches-shape.js";
import { discriminatorOf, tagOf } from "../model/unions.js";
import {
  alternatives,
  resolve,
  type EnumMember,
  type Shape,
} from "../model/shape.js";

type Literal = EnumMember["value"] | null;
type Family = "any" | "string" | "number" | "list" | "object";

/** A range of whole numbers up to this long may be covered value by value. */
const MAX_LISTED = 1000;
/** Up to this many members are all tried, however unlike they look. */
const MAX_SCANNED = 50;
const ANY_KEY = "*";

/** Whatever a shape allows, taken apart: single values, and all other types. */
export class Members {
  readonly literals = new Set<Literal>();
  readonly types: Shape[] = [];
  readonly discriminator: string | undefined;
  readonly #index = new Map<string, Shape[]>();

  constructor(shape: Shape) {
    for (const member of alternatives(shape).map(resolve)) {
      if (member.kind === "null") this.literals.add(null);
      else if (member.kind === "boolean") this.literals.add(true).add(false);
      else if (member.kind === "enum")
        for (const { value } of member.members) this.literals.add(value);
      else this.types.push(member);
    }
    const objects = this.types.filter(({ kind }) => kind === "object");
    this.discriminator =
      objects.length > 1 ? discriminatorOf(objects) : undefined;
    for (const type of this.types)
      for (const key of [
        familyOf(type),
        this.#tagKey(type),
        signatureOf(type),
        this.#likenessOf(type),
        ...keysTakenBy(type),
      ]) {
        if (!this.#index.has(key)) this.#index.set(key, []);
        this.#index.get(key)!.push(type);
      }
  }

  get isAny(): boolean {
    return this.#index.has("any");
  }

  has(value: Literal): boolean {
    return (
      this.literals.has(value) ||
      this.#under(typeof value).some((type) => matchesShape(type, value))
    );
  }

  /** Whether a type is a short range of whole numbers, all of which are here. */
  hasEach({ constraints }: Shape): boolean {
    if (!constraints?.integer) return false;
    const [least, most] = rangeOf(constraints);
    if (most - least > MAX_LISTED) return false;
    return Array.from(
      { length: most - least + 1 },
      (_, index) => least + index,
    ).every((value) => this.has(value));
  }

  /** The types here that might stand for `type`, the likeliest first. Indexed, since unions can be huge. */
  *candidates(type: Shape, index: number): Generator<Shape> {
    // Members may overlap, and an unchanged one should meet itself.
    const inPlace = this.types[index];
    if (inPlace && this.#likenessOf(inPlace) === this.#likenessOf(type))
      yield inPlace;
    yield* this.#under(this.#likenessOf(type));
    if (this.tagOf(type) === undefined) {
      yield* this.#relatives(type);
    } else {
      yield* this.#under(this.#tagKey(type));
      yield* this.#under("object=");
    }
  }

  /** The one type here that `type` plainly became, or came from. */
  counterpart(type: Shape): Shape | undefined {
    const keys =
      this.tagOf(type) === undefined
        ? [signatureOf(type), familyOf(type)]
        : [this.#tagKey(type), "object="];
    return keys
      .map((key) => this.#under(key))
      .find(({ length }) => length === 1)?.[0];
  }

  /** `{kind: "a" | "b"}` as `{kind: "a"}` and `{kind: "b"}`, if that is how objects are told apart here. */
  split(type: Shape): Shape[] | undefined {
    if (type.kind !== "object") return undefined;
    const tag = type.properties.find(
      ({ name, optional }) => name === this.discriminator && !optional,
    );
    const { literals, types } = new Members(tag?.shape ?? type);
    if (types.length || literals.size < 2 || literals.has(null))
      return undefined;
    return [...literals].map((value) => ({
      ...type,
      properties: type.properties.map((property) =>
        property === tag
          ? { ...tag, shape: { kind: "enum", members: [{ value: value! }] } }
          : property,
      ),
    }));
  }

  tagOf(type: Shape): Literal | undefined {
    const tag =
      type.kind === "object" &&
      type.properties.find(({ name }) => name === this.discriminator);
    return tag ? tagOf(tag) : undefined;
  }

  /** Its whole family, those with its signature first, or, among many objects, those that take its rarest key. */
  #relatives(type: Shape): Shape[] {
    const family = this.#under(familyOf(type));
    if (family.length <= MAX_SCANNED || familyOf(type) !== "object")
      return [...this.#under(signatureOf(type)), ...family];
    const holders = keysTakenBy(type)
      .map((key) => this.#under(key))
      .filter(({ length }) => length > 0);
    const [rarest = []] = holders.sort((a, b) => a.length - b.length);
    return [...rarest, ...this.#under(ANY_KEY)];
  }

  #likenessOf(type: Shape): string {
    const names =
      type.kind === "object" ? type.properties.map(({ name }) => name) : [];
    return `${this.#tagKey(type)} ${signatureOf(type)} ${names.join()}`;
  }

  #tagKey(type: Shape): string {
    return `${familyOf(type)}=${JSON.stringify(this.tagOf(type)) ?? ""}`;
  }

  #under(key: string): Shape[] {
    return this.#index.get(key) ?? [];
  }
}

export function familyOf({ kind }: Shape): Family {
  if (kind === "array" || kind === "tuple") return "list";
  if (kind === "record") return "object";
  return (kind === "builtin" ? "string" : kind) as Family;
}

function keysTakenBy(type: Shape): string[] {
  if (type.kind !== "object") return type.kind === "record" ? [ANY_KEY] : [];
  return [
    ...type.properties.map(({ name }) => `.${name}`),
    ...(type.rest ? [ANY_KEY] : []),
  ];
}

/** Equal for types of one family with the same constraints and required keys. */
function signatureOf(type: Shape): string {
  const names =
    type.kind === "object"
      ? type.properties
          .filter((p) => !p.optional)
          .map((p) => p.name)
          .sort()
      : [];
  return JSON.stringify([familyOf(type), names, type.constraints]);
}
