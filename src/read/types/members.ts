// What is said of a property, wherever it was declared.
import { ts } from "ts-morph";
import {
  combineAnnotations,
  type ValueAnnotations,
} from "../comments/annotations.js";
import { isInstalled } from "../read-context.js";
import type { ShapeReader } from "./shapes.js";
import { heritageOf, siteOf } from "./type-origin.js";

export function isSymbolKeyed({ escapedName }: ts.Symbol): boolean {
  return String(escapedName).startsWith("__@");
}

export function isPrivate({ valueDeclaration, name }: ts.Symbol): boolean {
  if (!valueDeclaration || ts.isPropertySignature(valueDeclaration))
    return false;
  const flags = ts.getCombinedModifierFlags(valueDeclaration);
  return (
    (flags & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0 ||
    (name.startsWith("#") && ts.isClassElement(valueDeclaration))
  );
}

/** A property's declarations, or those of the one that a mapped type renamed. */
export function sourcesOf(
  checker: ts.TypeChecker,
  symbol: ts.Symbol,
): ts.Declaration[] {
  return (
    symbol.declarations ??
    checker
      .getRootSymbols(symbol)
      .flatMap(({ declarations }) => declarations ?? [])
  );
}

/** The notes of the named type that a list of members belongs to. */
export function notesOfHolder(
  reader: ShapeReader,
  node: ts.Node,
): ValueAnnotations | undefined {
  const isPart =
    ts.isTypeLiteralNode(node) ||
    ts.isIntersectionTypeNode(node) ||
    ts.isParenthesizedTypeNode(node) ||
    ts.isJSDocTypeExpression(node) ||
    ts.isJSDocTypeLiteral(node);
  if (isPart) return notesOfHolder(reader, node.parent);
  if (ts.isJSDocTypedefTag(node))
    return {
      context: node.parent.tags?.some(
        ({ tagName }) => tagName.text === "context",
      ),
    };
  const isType =
    ts.isInterfaceDeclaration(node) ||
    ts.isClassDeclaration(node) ||
    ts.isTypeAliasDeclaration(node);
  return isType ? reader.notes.of(node) : undefined;
}

/** A property's own notes, with the tags of the declarations that it overrides or meets. */
export function notesOfProperty(
  reader: ShapeReader,
  sources: ts.Declaration[],
  symbol: ts.Symbol,
): ValueAnnotations | undefined {
  const { checker } = reader.reading;
  let notes: ValueAnnotations | undefined;
  const all = sources.slice();
  for (let i = 0; i < all.length; i++) {
    const each = all[i]!;
    const own = reader.notes.of(each);
    const isInherited = i >= sources.length;
    notes = combineAnnotations(
      notes,
      own && isInherited && notes?.description
        ? { ...own, description: undefined }
        : own,
    );
    if (each !== sources[0]) {
      const { constraints, hidden } =
        reader.source.follow(siteOf(each, undefined)).notes ?? {};
      if (constraints || hidden)
        notes = combineAnnotations(notes, { constraints, hidden });
    }
    const holder = ts.isParameter(each) ? each.parent.parent : each.parent;
    const isHidden = notesOfHolder(reader, holder)?.hidden;
    const bases = heritageOf(holder);
    // A package's `@hidden` on a type is meant for its documentation.
    if ((!isHidden && bases.length === 0) || isInstalled(each.getSourceFile()))
      continue;
    if (isHidden) notes = { ...notes, hidden: true };
    for (const base of bases)
      for (const overridden of checker
        .getTypeAtLocation(base)
        .getProperty(symbol.name)?.declarations ?? [])
        if (!all.includes(overridden)) all.push(overridden);
  }
  return notes;
}
