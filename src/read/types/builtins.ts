// The language's own containers and values, and the types that are made from them.
import { ts } from "ts-morph";
import { isBrandOfBuiltin } from "./brands.js";
import {
  readArray,
  readMap,
  readNestedType,
  readTuple,
} from "./collections.js";
import { Refusal } from "./problem.js";
import { builtinName } from "../read-context.js";
import type { ShapeOrRefusal, ShapeReader } from "./shapes.js";
import { argumentOf, heritageOf, type TypeOrigin } from "./type-origin.js";

/** Gives nothing for any other object type. */
export function readBuiltin(
  reader: ShapeReader,
  type: ts.Type,
  origin: TypeOrigin | undefined,
): ShapeOrRefusal | undefined {
  const { checker } = reader.readContext;
  if (checker.isArrayType(type)) return readArray(reader, type, origin, false);
  if (checker.isTupleType(type)) return readTuple(reader, type, origin);
  const builtin = builtinName(type.getSymbol());
  if (builtin === "Set" || builtin === "ReadonlySet")
    return readArray(reader, type, origin, true);
  if (builtin === "Map" || builtin === "ReadonlyMap")
    return readMap(reader, type, origin);
  if (builtin === "Date" || builtin === "URL" || builtin === "Uint8Array")
    return { kind: "builtin", type: builtin };

  if (declaresAllItself(checker, type)) return undefined;
  const wrapped = type.aliasTypeArguments?.[0];
  if (wrapped && builtinName(type.aliasSymbol) === "Readonly")
    return readBuiltin(reader, wrapped, origin);
  const takes = (name: string) => ownerOf(checker, type.getProperty(name));
  // A deep `Partial` or `Readonly` maps over their methods like any other keys.
  for (const [kind, method] of [
    ["Date", "getTime"],
    ["URL", "toJSON"],
  ] as const)
    if (
      takes(method) === kind &&
      !isClass(type) &&
      type.getProperties().every((each) => ownerOf(checker, each) === kind)
    )
      return { kind: "builtin", type: kind };
  return isOfArray(takes("slice")) && checker.isArrayLikeType(type)
    ? readArrayKin(reader, type, origin)
    : undefined;
}

/** Whether a type is written out, and so takes no members from a built-in. */
function declaresAllItself(checker: ts.TypeChecker, type: ts.Type): boolean {
  const { symbol } = type;
  if (!symbol || builtinName(symbol)) return false;
  return type.isClassOrInterface()
    ? checker.getBaseTypes(type).length === 0
    : symbol.declarations?.[0]?.kind === ts.SyntaxKind.TypeLiteral;
}

/** The name of the built-in that declares a property. */
function ownerOf(
  checker: ts.TypeChecker,
  property: ts.Symbol | undefined,
): string | undefined {
  const name = (
    property?.declarations?.[0]?.parent as ts.NamedDeclaration | undefined
  )?.name;
  return name && builtinName(checker.getSymbolAtLocation(name));
}

function isOfArray(owner: string | undefined): boolean {
  return owner === "Array" || owner === "ReadonlyArray";
}

function isClass(type: ts.Type): boolean {
  return ((type.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Class) !== 0;
}

/** An interface that extends `Array`, or an intersection such as `T[] & { 0: T }`. */
function readArrayKin(
  reader: ShapeReader,
  type: ts.Type,
  origin: TypeOrigin | undefined,
): ShapeOrRefusal | undefined {
  const { checker } = reader.readContext;
  const added = type
    .getProperties()
    .filter((symbol) => !(symbol.flags & ts.SymbolFlags.Optional))
    .filter((symbol) => !isOfArray(ownerOf(checker, symbol)));
  const data = added.filter((symbol) => !isBrandOfBuiltin(checker, symbol));
  const length = checker.getTypeOfSymbol(type.getProperty("length")!);
  const isPlain =
    !isClass(type) &&
    length.flags & ts.TypeFlags.Number &&
    data.every(({ name }, i) => name === String(i));
  if (!isPlain && !reader.isResult) return undefined;

  const bases =
    origin && ts.isIntersectionTypeNode(origin.node)
      ? origin.node.types
      : (origin?.symbol?.declarations ?? []).flatMap(heritageOf);
  const sites = bases.flatMap(
    (node) =>
      argumentOf(reader.follow({ node, scope: origin!.scope }), 0) ?? [],
  );
  const rest = readNestedType(
    reader,
    "[]",
    type.getNumberIndexType()!,
    sites.length === 1 ? sites[0] : undefined,
  );
  if (rest instanceof Refusal) return rest;
  const nominal = added.length > data.length || undefined;
  if (reader.isResult || data.length === 0)
    return { kind: "array", items: rest, nominal };
  const item = type.getNumberIndexType()!;
  return data.every((symbol) =>
    checker.isTypeAssignableTo(item, checker.getTypeOfSymbol(symbol)),
  )
    ? {
        kind: "tuple",
        elements: data.map(() => ({ shape: rest })),
        rest,
        nominal,
      }
    : undefined;
}
