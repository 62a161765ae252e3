// Lays what a schema's JSON Schema states over the shape of its input type. The
// type knows of `Date`s, `Set`s and doc comments; the JSON Schema knows the rules.
import { matchesShape } from "../../model/matches-shape.js";
import {
  alternatives,
  hiddenKeys,
  reachable,
  resolve,
  type ObjectShape,
  type Property,
  type RefShape,
  type Shape,
} from "../../model/shape.js";
import { joinText } from "../../model/wording.js";
import { builtinOfPattern } from "./evaluate/builtin-patterns.js";

type Resolved = Exclude<Shape, RefShape>;

export class StatedRules {
  readonly #intern: (shape: Shape) => Shape;
  readonly #hiddenKeys: () => string[];
  readonly #done = new Map<Shape | undefined, Map<Shape, Shape>>();

  /** `hidden` gives the keys to hide where the input has no type to say so. */
  constructor(intern: (shape: Shape) => Shape, hidden: () => string[]) {
    this.#intern = intern;
    this.#hiddenKeys = hidden;
  }

  apply(typed: Shape, stated: Shape | undefined): Shape {
    if (!stated) return typed;
    // An object whose keys were computed has a record for its type.
    if (
      typed.kind === "record" &&
      stated.kind === "object" &&
      stated.properties.length > 0
    )
      return this.#once(undefined, stated);
    if (typed.kind !== "any") return this.#once(typed, stated);
    // A coercion or a preprocess step takes more than the JSON Schema shows.
    const shape = this.#once(undefined, stated);
    const isGuarded = hiddenKeys(reachable(shape)).length > 0;
    const isOpen = !isGuarded && shape.kind !== "ref" && shape.kind !== "any";
    return isOpen ? this.#intern({ ...shape, takesAnyJson: true }) : shape;
  }

  /** Without `typed`, the stated shape is all that there is. */
  #once(typed: Shape | undefined, stated: Shape): Shape {
    const known = this.#done.get(typed) ?? new Map<Shape, Shape>();
    this.#done.set(typed, known);
    if (known.has(stated)) return known.get(stated)!;
    const base = typed ?? stated;
    const merge = () =>
      this.#intern(this.#merge(resolve(base), resolve(stated), !typed));
    if (base.kind !== "ref") return known.set(stated, merge()).get(stated)!;
    const ref: RefShape = { ...base };
    known.set(stated, ref);
    return Object.assign(ref, { target: merge() });
  }

  #merge(base: Resolved, stated: Resolved, isUntyped: boolean): Shape {
    const part = (typed: Shape, rules: Shape | undefined) =>
      isUntyped ? this.#once(undefined, typed) : this.apply(typed, rules);
    const description = isUntyped
      ? base.description
      : joinText(base.description, stated.description);
    if (base.kind === "union") {
      const members = base.members.flatMap((member) =>
        isUntyped ? part(member, member) : this.#members(member, stated),
      );
      return { ...base, description, members };
    }
    if (stated.kind === "union") {
      const members = this.#members(base, stated);
      const shape: Shape =
        members.length > 1 ? { kind: "union", members } : resolve(members[0]!);
      return {
        ...shape,
        description: joinText(stated.description, shape.description),
      };
    }
    const builtin = builtinOfPattern(stated.constraints?.pattern);
    if (builtin && isUntyped) return { ...builtin, description };
    // Only the schema knows that this string is one of a few.
    if (
      stated.kind === "enum" &&
      stated.members.every(({ value }) => typeof value === base.kind)
    )
      return { ...stated, name: undefined, description };
    const shape = { ...base, description };
    if (isUntyped) shape.constraints = shape.name = undefined;
    if (base.kind === stated.kind && !builtin)
      shape.statedConstraints = stated.constraints;

    switch (shape.kind) {
      case "enum": {
        const order =
          stated.kind === "enum"
            ? stated.members.map(({ value }) => value)
            : [];
        const members = shape.members.toSorted(
          (a, b) => order.indexOf(a.value) - order.indexOf(b.value),
        );
        return { ...shape, members };
      }
      case "array":
        return stated.kind === "array"
          ? { ...shape, items: part(shape.items, stated.items) }
          : shape;
      case "tuple": {
        const rules = stated.kind === "tuple" ? stated : undefined;
        const rest = stated.kind === "array" ? stated.items : rules?.rest;
        const elements = shape.elements.map((element, i) => ({
          ...element,
          shape: part(element.shape, rules?.elements[i]?.shape ?? rest),
        }));
        const statedConstraints = stated.constraints;
        return {
          ...shape,
          statedConstraints,
          elements,
          rest: shape.rest && part(shape.rest, rest),
        };
      }
      case "record":
        if (stated.kind !== "record") return shape;
        return {
          ...shape,
          keys:
            stated.keys.kind === "string"
              ? part(shape.keys, stated.keys)
              : shape.keys,
          values: part(shape.values, stated.values),
        };
      case "object":
        return this.#object(
          shape,
          stated,
          isUntyped ? this.#hiddenKeys() : undefined,
          part,
        );
      default:
        return shape;
    }
  }

  #object(
    shape: ObjectShape,
    stated: Resolved,
    hide: string[] | undefined,
    part: (typed: Shape, rules: Shape | undefined) => Shape,
  ): Shape {
    const rules = stated.kind === "object" ? stated.properties : [];
    const rest =
      stated.kind === "record" ? stated.values : (stated as ObjectShape).rest;
    const hidden = [...(shape.hidden ?? [])];
    const properties = shape.properties.flatMap((property): Property[] => {
      if (hide?.includes(property.name))
        return (hidden.push(property.name), []);
      const rule = rules.find(({ name }) => name === property.name);
      const merged = part(property.shape, rule?.shape ?? rest);
      // An input of any type may be `undefined`, which does not make it optional.
      const isUntyped =
        property.shape.kind === "any" && rule && rule.shape.kind !== "any";
      // A schema may want the key even where its value can be `undefined`.
      const isDemanded = property.takesUndefined && rule && !rule.optional;
      const fallback =
        rule?.default === undefined ? property.default : rule.default;
      return [
        {
          ...property,
          shape: merged,
          optional: isUntyped || isDemanded ? rule.optional : property.optional,
          takesUndefined: isDemanded ? undefined : property.takesUndefined,
          description: hide
            ? property.description
            : joinText(property.description, rule?.description),
          default:
            fallback !== undefined && matchesShape(merged, fallback)
              ? fallback
              : undefined,
        },
      ];
    });
    return {
      ...shape,
      properties: inOrderOf(properties, rules),
      rest: shape.rest && part(shape.rest, rest),
      hidden: hidden.length > 0 ? hidden : undefined,
    };
  }

  /** The checker makes one `string` of several, which are told apart again here. */
  #members(member: Shape, stated: Resolved): Shape[] {
    const base = resolve(member);
    const rivals =
      stated.kind === "union"
        ? alternatives(stated)
        : [{ ...stated, description: undefined }];
    if (base.kind === "union")
      return [this.apply(member, { ...stated, description: undefined })];
    const fitting = rivals.filter((rival) => corresponds(base, resolve(rival)));
    if (base.kind === "string" || base.kind === "number") {
      const literals = rivals.filter(
        (rival) =>
          rival.kind === "enum" &&
          rival.members.every(({ value }) => typeof value === base.kind),
      );
      const all = [
        ...fitting.map((rival) => this.apply(member, rival)),
        ...literals,
      ];
      return fitting.length > 0 ? all : [member];
    }
    return [this.apply(member, fitting.length === 1 ? fitting[0] : undefined)];
  }
}

/** The schema's own order, which the checker loses. */
export function inOrderOf(
  properties: Property[],
  stated: Property[],
): Property[] {
  const places = new Map(stated.map(({ name }, i) => [name, i]));
  const placeOf = ({ name }: Property) => places.get(name) ?? places.size;
  return properties.toSorted((a, b) => placeOf(a) - placeOf(b));
}

function corresponds(typed: Resolved, stated: Resolved): boolean {
  if (typed.kind !== "object" || stated.kind !== "object")
    return (
      typed.kind === stated.kind &&
      !builtinOfPattern(stated.constraints?.pattern)
    );
  const shown = stated.properties.filter(
    ({ name }) => !typed.hidden?.includes(name),
  );
  return (
    shown.length === typed.properties.length &&
    typed.properties.every(({ name, shape }) => {
      const other = shown.find((property) => property.name === name)?.shape;
      if (other?.kind !== "enum" || shape.kind !== "enum") return !!other;
      return shape.members.every(({ value }) => matchesShape(other, value));
    })
  );
}
