// The ways in which a declaration holds a value.
import { ts } from "ts-morph";

/** The value inside an expression that only changes its type, such as `x as T`. */
export function operandOf(node: ts.Node): ts.Expression | undefined {
  if (ts.isCallExpression(node))
    return node.expression.getText() === "Object.freeze"
      ? node.arguments[0]
      : undefined;
  const keepsValue =
    ts.isParenthesizedExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isNonNullExpression(node) ||
    ts.isExpressionWithTypeArguments(node);
  return keepsValue ? node.expression : undefined;
}

export function unwrap(node: ts.Node): ts.Node {
  const operand = operandOf(node);
  return operand ? unwrap(operand) : node;
}

/** The expression that a variable, a field or a default export is given. */
export function valueOf(node: ts.Node): ts.Expression | undefined {
  return ts.isExportAssignment(node)
    ? node.expression
    : (node as ts.VariableDeclaration).initializer;
}

/** The function that a declaration is, or that is written as its value. */
export function functionOf(node: ts.Node): ts.SignatureDeclaration | undefined {
  if (ts.isFunctionLike(node)) return node;
  const held = valueOf(node);
  const value = held && unwrap(held);
  return value && ts.isFunctionLike(value) ? value : undefined;
}

/** The declaration, or else the expression, that a class, an object or a function belongs to. */
export function ownerOf(value: ts.Node): ts.Node {
  if (ts.isClassDeclaration(value)) return value;
  const { parent } = value;
  if (operandOf(parent) === value) return ownerOf(parent);
  // A getter with several returns may give another object than this one.
  const getter = ts.isReturnStatement(parent) && parent.parent.parent;
  const isGotten =
    getter && ts.isGetAccessor(getter) && returnsOf(getter).length === 1;
  return isGotten ? getter : parent;
}

/** The expressions that a function returns. */
export function returnsOf(node: ts.SignatureDeclaration): ts.Expression[] {
  const { body } = node as ts.ArrowFunction;
  if (!body) return [];
  if (!ts.isBlock(body)) return [body];
  const found: ts.Expression[] = [];
  const visit = (child: ts.Node): void => {
    if (ts.isReturnStatement(child) && child.expression)
      found.push(child.expression);
    else if (!ts.isFunctionLike(child)) ts.forEachChild(child, visit);
  };
  visit(body);
  return found;
}

export function nameOf(node: ts.Node | undefined): string | undefined {
  const name = (node as ts.NamedDeclaration | undefined)?.name;
  return name && (ts.isIdentifier(name) || ts.isStringLiteral(name))
    ? name.text
    : undefined;
}

export function isOverload(node: ts.Node): node is ts.SignatureDeclaration {
  return ts.isFunctionLike(node) && !(node as ts.FunctionDeclaration).body;
}

export function namesFunction(node: ts.Node): boolean {
  return (
    ts.isVariableDeclaration(node) ||
    ts.isPropertyDeclaration(node) ||
    ts.isPropertySignature(node) ||
    ts.isPropertyAssignment(node) ||
    ts.isTypeAliasDeclaration(node) ||
    ts.isExportAssignment(node)
  );
}

/** The operands that an expression may evaluate to. */
export function branchesOf(node: ts.Node): ts.Expression[] {
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (ts.isBinaryExpression(node)) return [node.left, node.right];
  return ts.isAwaitExpression(node) ? [node.expression] : [];
}

/** What a constructor assigns to a field. */
export function assignmentsTo(member: ts.Node): ts.Expression[] {
  const values: ts.Expression[] = [];
  const visit = (node: ts.Node): void => {
    const isAssignment =
      ts.isBinaryExpression(node) &&
      node.operatorToken.kind === ts.SyntaxKind.EqualsToken &&
      node.left.getText() === `this.${nameOf(member)}`;
    if (isAssignment) values.push(node.right);
    else ts.forEachChild(node, visit);
  };
  if (ts.isPropertyDeclaration(member))
    member.parent.members.filter(ts.isConstructorDeclaration).forEach(visit);
  return values;
}
