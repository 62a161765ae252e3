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

/** The annotations of the named type that a list of members belongs to. */
export function annotationsOfHolder(
  reader: ShapeReader,
  node: ts.Node,
): ValueAnnotations | undefined {
  const isPart =
    ts.isTypeLiteralNode(node) ||
    ts.isIntersectionTypeNode(node) ||
    ts.isParenthesizedTypeNode(node) ||
    ts.isJSDocTypeExpression(node) ||
    ts.isJSDocTypeLiteral(node);
  if (isPart) return annotationsOfHolder(reader, node.parent);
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
  return isType ? reader.annotationReader.of(node) : undefined;
}

/** A property's own annotations, with the tags of the declarations that it overrides or meets. */
export function annotationsOfProperty(
  reader: ShapeReader,
  sources: ts.Declaration[],
  symbol: ts.Symbol,
): ValueAnnotations | undefined {
  const { checker } = reader.readContext;
  let annotations: ValueAnnotations | undefined;
  const all = sources.slice();
  for (let i = 0; i < all.length; i++) {
    const each = all[i]!;
    const own = reader.annotationReader.of(each);
    const isInherited = i >= sources.length;
    annotations = combineAnnotations(
      annotations,
      own && isInherited && annotations?.description
        ? { ...own, description: undefined }
        : own,
    );
    if (each !== sources[0]) {
      const { constraints, hidden } =
        reader.source.follow(siteOf(each, undefined)).annotations ?? {};
      if (constraints || hidden)
        annotations = combineAnnotations(annotations, { constraints, hidden });
    }
    const holder = ts.isParameter(each) ? each.parent.parent : each.parent;
    const isHidden = annotationsOfHolder(reader, holder)?.hidden;
    const bases = heritageOf(holder);
    // A package's `@hidden` on a type is meant for its documentation.
    if ((!isHidden && bases.length === 0) || isInstalled(each.getSourceFile()))
      continue;
    if (isHidden) annotations = { ...annotations, hidden: true };
    for (const base of bases)
      for (const overridden of checker
        .getTypeAtLocation(base)
        .getProperty(symbol.name)?.declarations ?? [])
        if (!all.includes(overridden)) all.push(overridden);
  }
  return annotations;
}
