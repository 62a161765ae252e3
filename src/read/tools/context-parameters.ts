import { ts } from "ts-morph";
import { lowerFirstWord } from "../../model/names.js";
import type { Parameter } from "../../model/tool.js";
import { boundOf, builtinName, membersOf } from "../read-context.js";
import { annotationsOfHolder } from "../types/members.js";
import type { ShapeReader } from "../types/shapes.js";
import { siteOf } from "../types/type-origin.js";
import type { SignatureParameter } from "./signature-parameters.js";
import { typeIdentity } from "./type-identity.js";

/** Whether a type is, or takes properties from, one marked `@context`. */
export function isContextType(reader: ShapeReader, type: ts.Type): boolean {
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)))
    return false;
  const isMarkedHolder = (node: ts.Node) =>
    !!annotationsOfHolder(reader, node)?.context;
  const own: readonly ts.Node[] = type.getSymbol()?.declarations ?? [];
  return (
    own.some(isMarkedHolder) ||
    reader.readContext.checker
      .getPropertiesOfType(type)
      .some(({ declarations }) => {
        const holder = declarations?.[0]?.parent;
        return !!holder && holder !== own[0] && isMarkedHolder(holder);
      })
  );
}

/** Where a parameter comes from by its type alone, if not from the model. */
export function suppliedByType(
  reader: ShapeReader,
  parameter: SignatureParameter,
): Parameter | undefined {
  const types = membersOf(boundOf(parameter.type()));
  if (types.some((type) => isContextType(reader, type)))
    return contextParameter(reader, parameter);
  const isSignal = types.some(
    (type) => builtinName(type.getSymbol()) === "AbortSignal",
  );
  return isSignal ? { from: "signal" } : undefined;
}

export function contextParameter(
  reader: ShapeReader,
  { name, declaration, optional }: SignatureParameter,
): Parameter {
  const site = siteOf(declaration, undefined);
  return {
    from: "context",
    key: name ?? lowerFirstWord(reader.source.follow(site).name || "context"),
    type: typeIdentity(reader.readContext, declaration),
    optional: optional || takesUndefined(reader, site.node),
  };
}

/**
 * Whether `| undefined` is written, here or in an alias in the same file.
 * The checker is not asked, so that a context's type need not be loaded.
 */
function takesUndefined(reader: ShapeReader, written: ts.Node): boolean {
  const nodes = new Set([written]);
  for (const node of nodes) {
    if (node.kind === ts.SyntaxKind.UndefinedKeyword) return true;
    if (ts.isUnionTypeNode(node))
      for (const member of node.types) nodes.add(member);
    const alias =
      ts.isTypeReferenceNode(node) &&
      ts.isIdentifier(node.typeName) &&
      reader.readContext
        .symbolAt(node.typeName)
        ?.declarations?.find(ts.isTypeAliasDeclaration);
    if (alias && alias.getSourceFile() === node.getSourceFile())
      nodes.add(alias.type);
  }
  return false;
}
