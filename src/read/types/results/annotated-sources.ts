// The checker forgets an alias of a primitive, so `{ token }` has a mere string.
// The declarations that the value comes from still name the alias.
import { ts } from "ts-morph";
import type { ReadContext } from "../../read-context.js";
import { operandOf, returnsOf, valueOf } from "../../tools/syntax.js";
import { choicesOf } from "./value-sources.js";

/** The written types that a declaration or an expression takes its inferred type from. */
export function annotationsBehind(
  context: ReadContext,
  start: ts.Node,
): ts.Node[] {
  const annotations: ts.Node[] = [];
  const nodes = new Set([start]);
  for (const node of nodes) {
    const type = ts.isSatisfiesExpression(node)
      ? undefined
      : (node as ts.VariableDeclaration).type;
    if (type && !ts.isConstTypeReference(type)) annotations.push(type);
    else for (const source of sourcesOf(context, node)) nodes.add(source);
  }
  return annotations;
}

function sourcesOf(context: ReadContext, node: ts.Node): readonly ts.Node[] {
  const { checker } = context;
  const declarationsOf = (symbol: ts.Symbol | undefined) => {
    const isAlias = symbol && symbol.flags & ts.SymbolFlags.Alias;
    const target = isAlias ? checker.getAliasedSymbol(symbol) : symbol;
    return target?.declarations ?? [];
  };
  if (ts.isFunctionLike(node)) return returnsOf(node);
  if (ts.isShorthandPropertyAssignment(node))
    return declarationsOf(checker.getShorthandAssignmentValueSymbol(node));
  if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node))
    return declarationsOf(context.symbolAt(node));
  if (ts.isAwaitExpression(node) || ts.isSpreadElement(node))
    return [node.expression];
  if (ts.isElementAccessExpression(node))
    return ts.isStringLiteralLike(node.argumentExpression)
      ? declarationsOf(context.symbolAt(node.argumentExpression))
      : [node.expression];
  if (ts.isBindingElement(node)) {
    if (ts.isArrayBindingPattern(node.parent)) return [node.parent.parent];
    const name = (node.propertyName ?? node.name).getText();
    const holder = checker.getTypeAtLocation(node.parent);
    return declarationsOf(holder.getProperty(name));
  }
  const value = operandOf(node) ?? valueOf(node);
  if (value) return [value];
  if (!ts.isCallExpression(node)) return choicesOf(node) ?? [];
  const { expression: callee, arguments: given } = node;
  if (given[0] && /\.(map|flatMap|then)$/.test(callee.getText()))
    return [given[0]];
  const declaration = checker.getResolvedSignature(node)?.declaration;
  return declaration ? [declaration] : [];
}
