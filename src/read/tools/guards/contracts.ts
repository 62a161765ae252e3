// What a class, an interface or an object promises to be.
import { ts } from "ts-morph";
import { membersOf } from "../../read-context.js";
import { heritageOf } from "../../types/type-origin.js";
import { nameOf, operandOf, ownerOf } from "../syntax.js";

/** Every type that a class extends or implements, or that an object is declared to have. */
export function contractsOf(
  checker: ts.TypeChecker,
  holder: ts.Node,
): ts.Type[] {
  const types = new Set<ts.Type>();
  const add = (type: ts.Type | undefined): void => {
    if (type?.isUnionOrIntersection()) type.types.forEach(add);
    if (type) types.add(type);
  };
  if (ts.isObjectLiteralExpression(holder)) {
    for (let node: ts.Node = holder; ; node = node.parent) {
      add(checker.getContextualType(node as ts.Expression));
      if (operandOf(node.parent) !== node) break;
    }
    overriddenBy(checker, ownerOf(holder)).types.forEach(add);
  }
  const addBases = (declaration: ts.Node): void => {
    for (const base of heritageOf(declaration))
      add(checker.getTypeAtLocation(base));
  };
  // A class and an interface of one name are one type.
  const { name } = holder as ts.ClassLikeDeclaration;
  const merged = name && checker.getSymbolAtLocation(name)?.declarations;
  (merged ?? [holder]).forEach(addBases);
  for (const type of types) type.getSymbol()?.declarations?.forEach(addBases);
  return [...types];
}

/** The members that a member implements or overrides, and the types that it must have. */
export function overriddenBy(
  checker: ts.TypeChecker,
  member: ts.Node,
): { symbols: ts.Symbol[]; types: ts.Type[] } {
  const name = nameOf(member);
  if (name === undefined || !hasMembers(member.parent))
    return { symbols: [], types: [] };
  const isStatic =
    ts.getCombinedModifierFlags(member as ts.Declaration) &
    ts.ModifierFlags.Static;
  const contracts = contractsOf(checker, member.parent).map((type) => {
    const symbol = isStatic && type.getSymbol();
    return symbol ? checker.getTypeOfSymbol(symbol) : type;
  });
  const symbols = contracts.flatMap((type) => type.getProperty(name) ?? []);
  const types = [
    ...symbols.map((symbol) => checker.getTypeOfSymbol(symbol)),
    ...contracts.flatMap((type) => type.getStringIndexType() ?? []),
  ];
  return { symbols, types: types.flatMap(membersOf) };
}

export function hasMembers(node: ts.Node): boolean {
  return (
    ts.isClassLike(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isObjectLiteralExpression(node)
  );
}
