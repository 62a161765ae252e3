import { ts } from "ts-morph";
import {
  builtinName,
  isInstalled,
  isLibrary,
  type ReadContext,
} from "../read-context.js";
import type { TypeOrigin } from "./type-origin.js";

// The checker orders a union, and the keys mapped from one, by what it happened
// to see first. That would let one tool's code reorder another's schema.

export const compareText = (a: string, b: string): number =>
  a < b ? -1 : a > b ? 1 : 0;

function compareDeclarations(
  a: ts.Node | undefined,
  b: ts.Node | undefined,
): number {
  if (!a || !b) return Number(!a) - Number(!b);
  const [first, second] = [a.getSourceFile(), b.getSourceFile()];
  // The library's folder is not the project's, so their names cannot be compared.
  return (
    Number(isLibrary(second)) - Number(isLibrary(first)) ||
    compareText(first.fileName, second.fileName) ||
    a.pos - b.pos
  );
}

/** A package's generics and functions compute types from words that stand elsewhere. */
function mayHoldWords(declaration: ts.Declaration): boolean {
  const file = declaration.getSourceFile();
  if (declaration === file || isLibrary(file)) return false;
  const computes =
    ts.isFunctionLike(declaration) ||
    !!(declaration as ts.InterfaceDeclaration).typeParameters;
  return !computes || !isInstalled(file);
}

/** Ranks words by where they first appear in a node or in what it refers to. */
function rankWords(
  readContext: ReadContext,
  source: TypeOrigin | undefined,
  words: string[],
): (word: string) => number {
  const missing = new Set(words);
  const ranks = new Map<string, number>();
  const queue = new Set(source ? [source.node, source.start] : []);
  const visit = (node: ts.Node): void => {
    const isKey =
      ts.isIdentifier(node) &&
      (node.parent as ts.NamedDeclaration).name === node;
    if (isKey || ts.isStringLiteralLike(node) || ts.isNumericLiteral(node)) {
      const { text } = node as ts.LiteralExpression;
      const word = ts.isPrefixUnaryExpression(node.parent) ? `-${text}` : text;
      if (missing.delete(word)) ranks.set(word, ranks.size);
    } else if (ts.isIdentifier(node))
      for (const declaration of readContext.symbolOf(node)?.declarations ?? [])
        if (mayHoldWords(declaration)) queue.add(declaration);
    if (!ts.isBlock(node)) ts.forEachChild(node, visit);
  };
  for (const node of queue) if (missing.size > 0) visit(node);
  return (word) => ranks.get(word) ?? words.length;
}

/** Where a built-in is declared depends on how much of the project is loaded. */
function ownDeclarationOf(type: ts.Type): ts.Declaration | undefined {
  const symbol = type.aliasSymbol ?? type.getSymbol();
  return builtinName(symbol) ? undefined : symbol?.declarations?.[0];
}

/** The members of a union that was not written out as one. */
export function orderMembers(
  readContext: ReadContext,
  types: readonly ts.Type[],
  source: TypeOrigin | undefined,
): ts.Type[] {
  if (types.length < 2) return [...types];
  const wordOf = (type: ts.Type) =>
    type.isStringLiteral() || type.isNumberLiteral()
      ? String(type.value)
      : readContext.checker.typeToString(type);
  const keyed = types.map((type) => ({
    type,
    word: wordOf(type),
    declaration: ownDeclarationOf(type),
    isNull: type.flags & ts.TypeFlags.Null,
  }));
  const literals = keyed.filter(
    ({ type, declaration }) => type.isLiteral() && !declaration,
  );
  const rank = rankWords(
    readContext,
    source,
    literals.map(({ word }) => word),
  );
  keyed.sort(
    (a, b) =>
      a.isNull - b.isNull ||
      compareDeclarations(a.declaration, b.declaration) ||
      rank(a.word) - rank(b.word) ||
      Number(a.word) - Number(b.word) ||
      compareText(a.word, b.word),
  );
  return keyed.map(({ type }) => type);
}

export function orderProperties(
  readContext: ReadContext,
  type: ts.Type,
  source: TypeOrigin | undefined,
): ts.Symbol[] {
  const properties = readContext.checker.getPropertiesOfType(type);
  if (type.isIntersection()) {
    const byName = new Map(
      properties.map((property) => [property.escapedName, property]),
    );
    const parts = type.types.flatMap((part) =>
      orderProperties(readContext, part, source),
    );
    return [
      ...new Set(
        parts.flatMap(({ escapedName }) => byName.get(escapedName) ?? []),
      ),
    ];
  }
  // Only declared properties have a value declaration; mapped ones borrow.
  if (properties.every(({ valueDeclaration }) => valueDeclaration))
    return properties;
  const undeclared = properties.filter(
    ({ declarations }) => !declarations?.length,
  );
  const rank = rankWords(
    readContext,
    source,
    undeclared.map(({ name }) => name),
  );
  return properties.toSorted(
    (a, b) =>
      compareDeclarations(a.declarations?.[0], b.declarations?.[0]) ||
      rank(a.name) - rank(b.name) ||
      compareText(a.name, b.name),
  );
}
