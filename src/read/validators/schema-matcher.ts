// Decides, by the checker's types, which of the schemas that were found hold for a type.
import { ts } from "ts-morph";
import type { Shape } from "../../model/shape.js";
import { Refusal } from "../types/problem.js";
import type { ShapeOrRefusal, ShapeReader } from "../types/shapes.js";
import type { TypeOrigin } from "../types/type-origin.js";
import { readDerivedObject } from "./derived-objects.js";
import { OWN_SCHEMA_FIX, refuseUse, SchemaShapes } from "./schema-shapes.js";
import { itemsOfUse, typeOfUse, type SchemaUse } from "./schema-uses.js";
import {
  isWrittenOut,
  narrowedInputs,
  sameMembers,
  valuesOf,
} from "./type-relations.js";

export class SchemaMatcher {
  readonly reader: ShapeReader;
  readonly shapes: SchemaShapes;
  readonly #underWay = new Set<ts.Type>();

  constructor(reader: ShapeReader, plain: ShapeReader) {
    this.reader = reader;
    this.shapes = new SchemaShapes(plain);
  }

  /** Reads the union of `types` by the schemas that fit. Undefined if none does. */
  match(
    types: readonly ts.Type[],
    uses: SchemaUse[],
    origin?: TypeOrigin,
  ): ShapeOrRefusal | undefined {
    const { checker } = this.reader.readContext;
    const typeOf = (use: SchemaUse) => typeOfUse(checker, use, use.side);
    const [first] = uses;
    const isRaw =
      (types[0]?.flags ?? 0) & ts.TypeFlags.Unknown &&
      first?.isGuess &&
      first.side === "input";
    if (isRaw && uses.every((use) => this.#isSame(use, first)))
      return this.shapes.validated(first);
    const left = new Set(types);
    const members: ShapeOrRefusal[] = [];
    const claimed = new Map<ts.Type, SchemaUse>();
    // What `infer` picks out of an array is its item.
    const candidates = [...uses, ...uses.map(itemsOfUse)].filter(typeOf);
    for (const use of candidates) {
      const isItem = !uses.includes(use);
      const own = valuesOf(typeOf(use)!);
      const covered = types.filter((type) =>
        own.some((member) => this.#isOf(type, member, use)),
      );
      const values = covered.filter(
        ({ flags }) => !(flags & ts.TypeFlags.Null),
      );
      if (values.length === 0 || (isItem && members.length > 0)) continue;
      const rival = values.map((type) => claimed.get(type)).find(Boolean);
      if (rival && this.#isSame(rival, use)) continue;
      if (rival)
        return refuseUse(
          use,
          "and from another of the same type, so it is unclear whose rules hold",
          OWN_SCHEMA_FIX,
        );
      for (const type of covered) {
        claimed.set(type, use);
        left.delete(type);
      }
      members.push(
        sameMembers(covered, typeOf(use)!)
          ? this.shapes.validated(use)
          : this.#narrowed(use, covered),
      );
    }
    const unrelated: ts.Type[] = [];
    for (const type of left) {
      const shape = this.#derived(
        type,
        uses.filter(typeOf),
        types.length === 1 ? origin : undefined,
      );
      if (shape) members.push(shape);
      else unrelated.push(type);
    }
    if (members.length === 0) return undefined;
    if (unrelated.length > 0)
      members.push(this.reader.read(unrelated, undefined));
    const refusal = members.find((member) => member instanceof Refusal);
    return (
      refusal ??
      (members.length > 1
        ? { kind: "union", members: members as Shape[] }
        : members[0])
    );
  }

  /** Whether a type is a member of a schema's type, or a literal or a brand of one. */
  #isOf(
    type: ts.Type,
    member: ts.Type,
    { isGuess, isNested }: SchemaUse,
  ): boolean {
    const isScalar = member.flags & (ts.TypeFlags.String | ts.TypeFlags.Number);
    const { checker } = this.reader.readContext;
    return (
      type === member ||
      (!isGuess &&
        !isNested &&
        !!isScalar &&
        !(type.flags & ts.TypeFlags.Any) &&
        checker.isTypeAssignableTo(type, member))
    );
  }

  #isSame(a: SchemaUse, b: SchemaUse): boolean {
    const identity = ({ schema: { node, members }, keys }: SchemaUse) => [
      this.reader.readContext.symbolOf(node) ?? node,
      JSON.stringify([members, keys]),
    ];
    const [first, second] = [identity(a), identity(b)];
    return first.every((part, i) => part === second[i]);
  }

  /** Some members of the schema's type, as `NonNullable` or `Extract` leave. */
  #narrowed(use: SchemaUse, types: ts.Type[]): ShapeOrRefusal {
    const { checker } = this.reader.readContext;
    const input = typeOfUse(checker, use, "input");
    const inputs =
      input &&
      narrowedInputs(checker, types, typeOfUse(checker, use, use.side)!, input);
    return inputs
      ? this.shapes.validated(use, inputs)
      : refuseUse(
          use,
          "whose transform may give a value that this narrower type does not allow",
          OWN_SCHEMA_FIX,
        );
  }

  /** An array or an object that was computed from a schema's type. */
  #derived(
    type: ts.Type,
    uses: SchemaUse[],
    origin: TypeOrigin | undefined,
  ): ShapeOrRefusal | undefined {
    const { checker } = this.reader.readContext;
    if (
      !(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) ||
      uses.length === 0
    )
      return undefined;
    if (this.#underWay.has(type))
      return refuseUse(
        uses[0]!,
        "which is recursive, through a type that changes every level",
        OWN_SCHEMA_FIX,
      );
    this.#underWay.add(type);
    const shape = checker.isArrayType(type)
      ? this.#array(type, uses)
      : readDerivedObject(this, type, uses, origin);
    this.#underWay.delete(type);
    // A deep `Readonly` or `Partial` also maps a `Date`, a tuple or a record.
    const whole = uses.find((use) => {
      const own = checker.getNonNullableType(
        typeOfUse(checker, use, use.side)!,
      );
      return (
        !use.isGuess &&
        !use.isNested &&
        !isWrittenOut(type) &&
        own.flags & ts.TypeFlags.Object &&
        checker.isTypeAssignableTo(own, type)
      );
    });
    return shape ?? (whole && this.shapes.validated(whole));
  }

  #array(type: ts.Type, uses: SchemaUse[]): ShapeOrRefusal | undefined {
    const { checker } = this.reader.readContext;
    const item = type.getNumberIndexType()!;
    const list = uses.find((use) =>
      typeOfUse(checker, itemsOfUse(use), use.side),
    );
    if (
      list &&
      sameMembers(
        valuesOf(item),
        typeOfUse(checker, itemsOfUse(list), list.side)!,
      )
    ) {
      const inputs = valuesOf(typeOfUse(checker, list, "input")!);
      return this.shapes.validated(
        list,
        inputs.filter(({ flags }) => !(flags & ts.TypeFlags.Null)),
      );
    }
    const items = this.match(valuesOf(item), list ? [itemsOfUse(list)] : uses);
    if (!items || items instanceof Refusal) return items?.under("[]");
    const evaluated = list && this.shapes.evaluate(list);
    if (evaluated instanceof Refusal) return evaluated;
    return {
      kind: "array",
      items,
      constraints: evaluated?.stated?.constraints,
    };
  }
}
