// How a shape may be written in JSON. Schemas and decoders must agree on this.
import { UniqueNames } from "./names.js";
import {
  alternatives,
  resolve,
  takesNull,
  type EnumMember,
  type ObjectShape,
  type Property,
  type Shape,
  type TupleShape,
} from "./shape.js";

/** A key that every provider takes. */
export const PORTABLE_KEY = /^[A-Za-z_][A-Za-z0-9_]{0,63}$/;

const NO_ALIASES = new Map<string, string>();

/** A second, portable name for each key that some provider forbids. */
export function aliasesOf({
  properties,
  hidden = [],
}: ObjectShape): ReadonlyMap<string, string> {
  const awkward = properties.filter(({ name }) => !PORTABLE_KEY.test(name));
  if (awkward.length === 0) return NO_ALIASES;
  const names = new UniqueNames([
    ...properties.map(({ name }) => name),
    ...hidden,
  ]);
  return new Map(awkward.map(({ name }) => [name, names.take(portable(name))]));
}

function portable(name: string): string {
  const letters = name.normalize("NFKD").replace(/\p{M}/gu, "");
  const words = letters.replace(/[^A-Za-z0-9_]+/g, "_").replace(/^_+|_+$/g, "");
  return (words || "key").replace(/^\d/, "_$&").slice(0, 58);
}

/** `x?: T | null`, where leaving out and clearing must be told apart. */
export function isPatch({ optional, shape }: Property): boolean {
  return !!optional && takesNull(shape);
}

/**
 * How `{"omit": true}` and `{"value": …}` are told from a plain value of the
 * type: by their key, by what `value` holds too, or not at all.
 */
export function patchReading(
  shape: Shape,
): "by key" | "by value" | "ambiguous" {
  const members = alternatives(shape).map(resolve);
  const rivals = members.filter((member) => {
    if (member.kind !== "object")
      return member.kind === "any" || member.kind === "record";
    const required = member.properties.filter(({ optional }) => !optional);
    const takesOnly = (key: string) =>
      required.every(({ name }) => name === key) &&
      (!!member.rest || member.properties.some(({ name }) => name === key));
    return takesOnly("value") || takesOnly("omit");
  });
  if (rivals.length === 0) return "by key";
  // In the strict form of a record, `value` holds null or a list, which no text or number is.
  const isTextOrNumber = (value: Shape) =>
    value.kind === "enum"
      ? value.members.every((member) => typeof member.value !== "boolean")
      : ["string", "number", "builtin"].includes(value.kind);
  const isSimple = (member: Shape) =>
    member.kind === "null" ||
    (member.kind === "record" &&
      alternatives(member.values).every(isTextOrNumber));
  return members.every(isSimple) ? "by value" : "ambiguous";
}

/** The one type of all of a tuple's elements, if they have one. */
export function uniformItem({ elements, rest }: TupleShape): Shape | undefined {
  const item = rest ?? elements[0]?.shape;
  return elements.every(({ shape }) => shape === item) ? item : undefined;
}

/** The keys of a tuple of mixed types, written as an object. */
export function tupleKeys(shape: TupleShape): string[] | undefined {
  const { elements, rest } = shape;
  if (rest || elements.length === 0 || uniformItem(shape)) return undefined;
  if (elements.some((element) => element.optional && takesNull(element.shape)))
    return undefined;
  const labels = elements.map(({ label }) => label ?? "");
  const areUsable =
    new Set(labels).size === labels.length &&
    labels.every((label) => PORTABLE_KEY.test(label));
  return areUsable ? labels : labels.map((_, i) => String(i));
}

export interface Variant {
  values: EnumMember["value"][];
  /** One object, or a union of those that share the values. */
  shape: Shape;
}

/** Sorts objects by the literal property that tells the most of them apart. */
export function variantsOf(
  members: Shape[],
): { tag: string; variants: Variant[] } | undefined {
  const objects = members.map(resolve);
  if (objects.length < 2 || !objects.every((shape) => shape.kind === "object"))
    return undefined;
  let best: { tag: string; variants: Variant[] } | undefined;
  for (const { name: tag } of objects[0]!.properties) {
    if (!PORTABLE_KEY.test(tag) || tag in Object.prototype) continue;
    const groups = new Map<string, Variant & { members: Shape[] }>();
    const isTag = objects.every(({ properties }, i) => {
      const found = properties.find(({ name }) => name === tag);
      if (found?.shape.kind !== "enum" || found.optional) return false;
      const values = found.shape.members.map(({ value }) => value);
      const id = JSON.stringify(values);
      const group = groups.get(id) ?? {
        values,
        shape: members[i]!,
        members: [],
      };
      if (group.members.push(members[i]!) === 2)
        group.shape = { kind: "union", members: group.members };
      return groups.set(id, group);
    });
    const variants = [...groups.values()];
    const all = variants.flatMap(({ values }) => values);
    const isBetter = variants.length > (best?.variants.length ?? 1);
    if (isTag && isBetter && new Set(all).size === all.length)
      best = { tag, variants };
  }
  return best;
}
