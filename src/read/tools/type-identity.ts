import { posix } from "node:path";
import { ts } from "ts-morph";
import type { ReadContext } from "../read-context.js";

/**
 * Text that is equal only for parameters of one type. It is made from the
 * file's own words, so the type itself need not be loaded.
 */
export function typeIdentity(
  readContext: ReadContext,
  parameter: ts.Node,
): string {
  const { type } = parameter as ts.ParameterDeclaration;
  const { fileName } = parameter.getSourceFile();
  if (!type) return `${fileName}@${parameter.pos}`;
  const stem = (path: string) => path.replace(/\.[jt]sx?$/, "");
  const isName =
    ts.isTypeReferenceNode(type) &&
    !type.typeArguments &&
    ts.isIdentifier(type.typeName);
  const origin = isName
    ? readContext.symbolAt(type.typeName)?.declarations?.[0]
    : undefined;
  if (!origin || !ts.isImportSpecifier(origin))
    return `${stem(fileName)} ${type.getText()}`;
  const from = (origin.parent.parent.parent.moduleSpecifier as ts.StringLiteral)
    .text;
  const module = from.startsWith(".")
    ? posix.join(posix.dirname(fileName), from)
    : from;
  return `${stem(module)} ${(origin.propertyName ?? origin.name).text}`;
}
