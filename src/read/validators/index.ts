import { ts } from "ts-morph";
import type { Shape } from "../../model/shape.js";

import { Refusal } from "../types/problem.js";
import { isReference, type TypeSite } from "../types/scopes.js";
import type { ShapeOrRefusal, ShapeReader } from "../types/shapes.js";
import type { TypeOrigin } from "../types/type-origin.js";
import { readDerivedObject } from "./derived-objects.js";
import { narrowedInputs, sameMembers, valuesOf } from "./type-relations.js";
import { OWN_SCHEMA_FIX, refuseUse, SchemaShapes } from "./schema-shapes.js";
import { SchemaSearch, typeOfUse, type SchemaUse } from "./schema-uses.js";
import { sidesOf } from "./schema-values.js";

/** How to read a type that may come from schemas. */
export interface SchemaReading {
  /** Differs for types that the checker takes as one, but whose schemas differ. */
  key: string;
  /** Undefined if none of the schemas has to do with the type. */
  read(): ShapeOrRefusal | undefined;
}

const PLAIN_VALUE = ts.TypeFlags.Unit;

/** Reads the argument types that are inferred from zod, Valibot and the like. */
export class SchemaTypeReader {
  readonly reader: ShapeReader;
  readonly shapes: SchemaShapes;
  /** The declaration of the tool that is being read. */
  #tool: ts.Node | undefined;
  readonly #underWay = new Set<ts.Type>();

  constructor(reader: ShapeReader, plain: ShapeReader) {
    this.reader = reader;
    this.shapes = new SchemaShapes(plain);
  }

  enterTool(declaration: ts.Node | undefined): void {
    this.#tool = declaration;
  }

  find(
    types: readonly ts.Type[],
    origin: TypeOrigin | undefined,
  ): SchemaReading | undefined {
    const { reading } = this.reader;
    const [type] = types;
    const uses =
      origin && !this.#isReadInParts(types, origin) ? this.#usesAt(origin) : [];
    const lost = () =>
      types.length === 1 ? this.#lostSchema(type!) : undefined;
    if (uses.length === 0) {
      const refusal = lost();
      return refusal && { key: "lost", read: () => refusal };
    }
    const key = uses.map(({ schema: { node, members }, side, keys }) =>
      [node.getSourceFile().fileName, node.pos, members, side, keys].join(),
    );
    return {
      key: key.join(),
      read: () => {
        this.shapes.plain.tool = this.reader.tool;
        const shape = this.match(types, uses, origin) ?? lost();
        const firm = uses.find(
          (use) => !use.isGuess && typeOfUse(reading.checker, use, use.side),
        );
        // Every property may have been replaced, and the reader follows the new ones.
        const isRedeclared =
          firm && !firm.isNested && firm.isCut && types.every(isWrittenOut);
        if (
          shape ||
          !firm ||
          isRedeclared ||
          types.every(({ flags }) => flags & PLAIN_VALUE)
        )
          return shape;
        return refuseUse(
          firm,
          "through a type that its rules cannot be carried over to",
          OWN_SCHEMA_FIX,
        );
      },
    };
  }

  /** Whether the reader goes on to each member or item as it is written. */
  #isReadInParts(
    types: readonly ts.Type[],
    { node, symbol }: TypeOrigin,
  ): boolean {
    const { checker } = this.reader.reading;
    if (ts.isUnionTypeNode(node)) {
      const members = valuesOf(checker.getTypeFromTypeNode(node));
      return types.every((type) => members.includes(type));
    }
    const isContainer =
      isReference(node) &&
      !symbol &&
      /^(Readonly)?(Array|Set|Map|Record)</.test(node.getText());
    return (
      isContainer ||
      ts.isArrayTypeNode(node) ||
      ts.isTupleTypeNode(node) ||
      ts.isTypeLiteralNode(node)
    );
  }

  #usesAt({ start, startScope, node, symbol }: TypeOrigin): SchemaUse[] {
    const site = { node: start, scope: startScope };
    const { reading, trail } = this.reader;
    const own = trail.length === 1 && trail[0]![1];
    // Under a wrapper, the function's own annotation may say more than the wrapper's does.
    const annotation =
      own &&
      ts.isParameter(own) &&
      start.parent !== own &&
      ts.isParameter(start.parent) &&
      own.type;
    const search = (from: TypeSite) =>
      new SchemaSearch(reading, from, this.#tool).found;
    const annotated = annotation
      ? search({ node: annotation, scope: undefined })
      : [];
    const found =
      annotated.length > 0
        ? annotated.map((use) => ({ ...use, isGuess: true }))
        : search(site);
    const keepsArguments =
      symbol || ts.isMappedTypeNode(node) || ts.isIntersectionTypeNode(node);
    return keepsArguments ? found.filter(({ isNested }) => !isNested) : found;
  }

  /** An object whose properties were declared in a schema that no route leads to. */
  #lostSchema(type: ts.Type): Refusal | undefined {
    const { checker } = this.reader.reading;
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)))
      return undefined;
    for (const symbol of type.getProperties()) {
      const node = symbol.declarations?.[0];
      if (
        !node ||
        !(
          ts.isPropertyAssignment(node) ||
          ts.isShorthandPropertyAssignment(node)
        )
      )
        continue;
      const sides = sidesOf(checker, checker.getTypeAtLocation(node));
      const own = valuesOf(checker.getTypeOfSymbol(symbol));
      if (
        sides &&
        (sameMembers(own, sides.output) || sameMembers(own, sides.input))
      )
        return Refusal.of(
          `has the property \`${symbol.name}\` of a schema, by a route that cannot be followed to the schema itself`,
          "Export the schema, and write the type as `z.infer<typeof Schema>` or your library's form of that.",
          { fatal: true },
        );
    }
    return undefined;
  }

  /** Reads the union of `types` by the schemas that fit. Undefined if none does. */
  match(
    types: readonly ts.Type[],
    uses: SchemaUse[],
    origin?: TypeOrigin,
  ): ShapeOrRefusal | undefined {
    const { checker } = this.reader.reading;
    const typeOf = (use: SchemaUse) => typeOfUse(checker, use, use.side);
    const left = new Set(types);
    const members: ShapeOrRefusal[] = [];
    const claimed = new Map<ts.Type, SchemaUse>();
    // What `infer` picks out of an array is its item.
    const candidates = [...uses, ...uses.map((use) => itemsOf(use))].filter(
      typeOf,
    );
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
    const { checker } = this.reader.reading;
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
      this.reader.reading.symbolOf(node) ?? node,
      JSON.stringify([members, keys]),
    ];
    const [first, second] = [identity(a), identity(b)];
    return first.every((part, i) => part === second[i]);
  }

  /** Some members of the schema's type, as `NonNullable` or `Extract` leave. */
  #narrowed(use: SchemaUse, types: ts.Type[]): ShapeOrRefusal {
    const { checker } = this.reader.reading;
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
    const { checker } = this.reader.reading;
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
    const { checker } = this.reader.reading;
    const item = type.getNumberIndexType()!;
    const list = uses.find((use) => typeOfUse(checker, itemsOf(use), use.side));
    if (
      list &&
      sameMembers(valuesOf(item), typeOfUse(checker, itemsOf(list), list.side)!)
    ) {
      const inputs = valuesOf(typeOfUse(checker, list, "input")!);
      return this.shapes.validated(
        list,
        inputs.filter(({ flags }) => !(flags & ts.TypeFlags.Null)),
      );
    }
    const items = this.match(valuesOf(item), list ? [itemsOf(list)] : uses);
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

function itemsOf(use: SchemaUse): SchemaUse {
  return { ...use, keys: [...use.keys, null] };
}

/** Whether a type has properties, and all of them have annotations of their own. */
function isWrittenOut(type: ts.Type): boolean {
  const properties = type.getProperties();
  return (
    properties.length > 0 &&
    properties.every(({ declarations }) =>
      declarations?.every(
        (node) =>
          ts.isPropertySignature(node) || ts.isPropertyDeclaration(node),
      ),
    )
  );
}
