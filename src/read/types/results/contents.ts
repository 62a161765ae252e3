import { ts } from "ts-morph";
import { isInstalled, membersOf } from "../../read-context.js";
import { isObjectType } from "./hidden.js";
import { isPrivate } from "../members.js";
import type { ShapeReader } from "../shapes.js";

/** What a value of some type may hold, at any depth. */
export interface Contents {
  /** The names of the hidden and private properties. */
  hidden: Set<string>;
  /** Some of its data has no declared properties. */
  isOpen: boolean;
}

export const OPEN_TYPES =
  ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.NonPrimitive;

/** A generic type may grow as it nests in itself. */
const MAX_INSTANCES = 200;

/** Far cheaper than reading a shape: a package's types count only for their arguments. */
export function contentsOf(reader: ShapeReader, root: ts.Type): Contents {
  const { checker } = reader.readContext;
  const contents: Contents = { hidden: new Set(), isOpen: false };
  const types = new Set(membersOf(root));
  const instances = new Map<ts.Symbol | undefined, number>();
  const add = (type: ts.Type) =>
    membersOf(type).forEach((each) => types.add(each));
  for (const type of types) {
    if (type.flags & OPEN_TYPES || isInferredEmpty(type))
      contents.isOpen = true;
    if (type.isTypeParameter())
      add(type.getConstraint() ?? checker.getUnknownType());
    if (!isObjectType(type)) continue;
    const count = instances.get(type.symbol) ?? 0;
    if (type.symbol && !checker.isArrayType(type))
      instances.set(type.symbol, count + 1);
    if (count >= MAX_INSTANCES) continue;
    if (type.isIntersection()) type.types.forEach(add);
    else if ((type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference)
      checker.getTypeArguments(type as ts.TypeReference).forEach(add);
    if (checker.isArrayType(type) || checker.isTupleType(type)) continue;
    for (const { type: values } of checker.getIndexInfosOfType(type)) {
      contents.isOpen = true;
      add(values);
    }
    for (const property of type.getProperties()) {
      const file = property.declarations?.[0]?.getSourceFile();
      if (property.flags & ts.SymbolFlags.Method) continue;
      if (file && isInstalled(file)) {
        type.aliasTypeArguments?.forEach(add);
        continue;
      }
      if (isPrivate(property) || reader.hidden.has(type, property))
        contents.hidden.add(property.name);
      add(checker.getTypeOfSymbol(property));
    }
  }
  return contents;
}

/** The object literal that a type was inferred from. */
export function literalOf(
  type: ts.Type,
): ts.ObjectLiteralExpression | undefined {
  const declaration = type.getSymbol()?.valueDeclaration;
  return declaration && ts.isObjectLiteralExpression(declaration)
    ? declaration
    : undefined;
}

/** A `{}` that nobody wrote as a type: that of an empty literal, or of a checked `unknown`. */
export function isInferredEmpty(type: ts.Type): boolean {
  if (!(type.flags & ts.TypeFlags.Object)) return false;
  const isAnonymous =
    (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Anonymous;
  if (!isAnonymous || type.getProperties().length > 0) return false;
  return !type.getSymbol() || literalOf(type)?.properties.length === 0;
}
