// Where, by the syntax alone, an expression or a variable gets its values.
import { ts } from "ts-morph";
import { operandOf, returnsOf } from "../../tools/syntax.js";

const { SyntaxKind } = ts;
const CHOICES = [
  SyntaxKind.QuestionQuestionToken,
  SyntaxKind.BarBarToken,
  SyntaxKind.AmpersandAmpersandToken,
  SyntaxKind.QuestionQuestionEqualsToken,
  SyntaxKind.BarBarEqualsToken,
];

/** The expressions whose types the checker merges into this one's. */
export function choicesOf(node: ts.Node): readonly ts.Node[] | undefined {
  if (ts.isFunctionLike(node)) return node.type ? [] : returnsOf(node);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (ts.isArrayLiteralExpression(node)) return node.elements;
  return ts.isBinaryExpression(node) &&
    CHOICES.includes(node.operatorToken.kind)
    ? [node.left, node.right]
    : undefined;
}

export function isLiteral(node: ts.Node): boolean {
  return (
    ts.isLiteralExpression(node) ||
    ts.isTemplateExpression(node) ||
    [
      SyntaxKind.NullKeyword,
      SyntaxKind.TrueKeyword,
      SyntaxKind.FalseKeyword,
    ].includes(node.kind)
  );
}

/** For each block or file, the values stored there, by the variable's name. */
const storesByScope = new WeakMap<ts.Node, Map<string, ts.Node[]>>();

/** The `x` of each `out = x`, `out[key] = x`, `out.push(x)` and `Object.assign(out, x)`. */
export function storedIn(variable: ts.VariableDeclaration): ts.Node[] {
  const scope =
    ts.findAncestor(variable, ts.isBlock) ?? variable.getSourceFile();
  let stores = storesByScope.get(scope);
  if (!stores) storesByScope.set(scope, (stores = findStores(scope)));
  return stores.get(variable.name.getText()) ?? [];
}

function findStores(scope: ts.Node): Map<string, ts.Node[]> {
  const stores = new Map<string, ts.Node[]>();
  const add = (target: ts.Node | undefined, values: readonly ts.Node[]) => {
    const name = target && variableOf(target);
    if (!name) return;
    if (!stores.has(name)) stores.set(name, []);
    stores.get(name)!.push(...values);
  };
  const visit = (node: ts.Node): void => {
    if (ts.isBinaryExpression(node)) {
      const { kind } = node.operatorToken;
      const { FirstAssignment, LastAssignment } = ts.SyntaxKind;
      if (kind >= FirstAssignment && kind <= LastAssignment)
        add(node.left, [node.right]);
    } else if (
      ts.isCallExpression(node) &&
      ts.isPropertyAccessExpression(node.expression)
    ) {
      const method = node.expression.name.text;
      if (method === "assign") add(node.arguments[0], node.arguments);
      else if (/^(push|unshift|set|add)$/.test(method))
        add(node.expression, node.arguments);
    }
    ts.forEachChild(node, visit);
  };
  visit(scope);
  return stores;
}

/** The variable that an expression is, or is a part of. */
function variableOf(node: ts.Node): string | undefined {
  if (ts.isIdentifier(node)) return node.text;
  const isAccess =
    ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
  const inner = isAccess ? node.expression : operandOf(node);
  return inner && variableOf(inner);
}

/** The `x` of each `resolve(x)` in `new Promise((resolve) => ...)`. */
export function resolvedIn(
  call: ts.CallExpression | ts.NewExpression,
): ts.Node[] {
  const executor = ts.isNewExpression(call) && call.arguments?.[0];
  if (
    !executor ||
    !ts.isFunctionLike(executor) ||
    call.expression.getText() !== "Promise"
  )
    return [];
  const resolve = executor.parameters[0]?.name.getText();
  const values: ts.Node[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isCallExpression(node) && node.expression.getText() === resolve)
      values.push(...node.arguments);
    ts.forEachChild(node, visit);
  };
  visit(executor);
  return values;
}
