import { ts } from "ts-morph";
import { Refusal } from "../types/problem.js";
import { isReference } from "../types/scopes.js";
import type { ShapeOrRefusal, ShapeReader } from "../types/shapes.js";
import type { TypeOrigin } from "../types/type-origin.js";
import { SchemaMatcher } from "./schema-matcher.js";
import { SchemaSearch } from "./schema-search.js";
import { OWN_SCHEMA_FIX, refuseUse } from "./schema-shapes.js";
import { typeOfUse, type SchemaUse } from "./schema-uses.js";
import { sidesOf } from "./schema-values.js";
import { isWrittenOut, sameMembers, valuesOf } from "./type-relations.js";

/** How to read a type that may come from schemas. */
export interface SchemaReading {
  /** Differs for types that the checker takes as one, but whose schemas differ. */
  key: string;
  /** Undefined if none of the schemas has to do with the type. */
  read(): ShapeOrRefusal | undefined;
}

/** Reads the argument types that are inferred from zod, Valibot and the like. */
export class SchemaTypeReader {
  readonly #reader: ShapeReader;
  readonly #matcher: SchemaMatcher;
  /** The declaration of the tool that is being read. */
  #tool: ts.Node | undefined;

  constructor(reader: ShapeReader, plain: ShapeReader) {
    this.#reader = reader;
    this.#matcher = new SchemaMatcher(reader, plain);
  }

  enterTool(declaration: ts.Node | undefined): void {
    this.#tool = declaration;
  }

  find(
    types: readonly ts.Type[],
    origin: TypeOrigin | undefined,
  ): SchemaReading | undefined {
    const { readContext } = this.#reader;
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
        this.#matcher.shapes.plain.tool = this.#reader.tool;
        const shape = this.#matcher.match(types, uses, origin) ?? lost();
        const firm = uses.find(
          (use) =>
            !use.isGuess && typeOfUse(readContext.checker, use, use.side),
        );
        // Every property may have been replaced, and the reader follows the new ones.
        const isRedeclared =
          firm && !firm.isNested && firm.isCut && types.every(isWrittenOut);
        if (
          shape ||
          !firm ||
          isRedeclared ||
          types.every(({ flags }) => flags & ts.TypeFlags.Unit)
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
    const { checker } = this.#reader.readContext;
    if (types.length === 1 && types[0]!.isTypeParameter()) return true;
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
    const { found } = new SchemaSearch(
      this.#reader.readContext,
      site,
      this.#tool,
    );
    const keepsArguments =
      symbol || ts.isMappedTypeNode(node) || ts.isIntersectionTypeNode(node);
    return keepsArguments ? found.filter(({ isNested }) => !isNested) : found;
  }

  /** An object whose properties were declared in a schema that no route leads to. */
  #lostSchema(type: ts.Type): Refusal | undefined {
    const { checker } = this.#reader.readContext;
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
}
