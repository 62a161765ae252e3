import { ts } from "ts-morph";
import type { ReadContext } from "../read-context.js";

/** The wanted values in some code, and its calls' type arguments, short of its functions' bodies. */
export function namedValues(
  readContext: ReadContext,
  root: ts.Node,
  isWanted: (value: ts.Node) => boolean,
): ts.Node[] {
  const found: ts.Node[] = [];
  const roots = new Set([root]);
  const visit = (node: ts.Node): void => {
    const { parent } = node;
    if (ts.isTypeNode(node)) {
      if (ts.isCallExpression(parent)) found.push(node);
    } else if (isValue(node) && isWanted(node)) found.push(node);
    else
      ts.forEachChild(node, (child) =>
        isBodyOf(node, child) ? undefined : visit(child),
      );
    // A builder may have been given its schema elsewhere.
    const isOwner =
      ts.isIdentifier(node) &&
      ts.isPropertyAccessExpression(parent) &&
      parent.expression === node;
    const source =
      isOwner &&
      !found.includes(node) &&
      readContext.symbolOf(node)?.valueDeclaration;
    if (source && ts.isVariableDeclaration(source) && source.initializer)
      roots.add(source.initializer);
  };
  for (const each of roots) visit(each);
  return found;
}

function isValue(node: ts.Node): boolean {
  if (!ts.isIdentifier(node))
    return ts.isCallExpression(node) || ts.isPropertyAccessExpression(node);
  const { parent } = node;
  return (
    (parent as ts.NamedDeclaration).name !== node ||
    ts.isShorthandPropertyAssignment(parent)
  );
}

function isBodyOf(node: ts.Node, child: ts.Node): boolean {
  return (
    ts.isFunctionLike(node) && (node as ts.FunctionDeclaration).body === child
  );
}
