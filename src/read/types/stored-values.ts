import { ts } from "ts-morph";
import { operandOf } from "../tools/syntax.js";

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
