// class-transformer's `@Exclude()` and `@Expose()`.
import { ts } from "ts-morph";
import { isInstalled, type ReadContext } from "../read-context.js";

/** Whether class-transformer would leave a property out of a result, or out of an input. */
export function isExcluded(
  reading: ReadContext,
  owner: ts.Type,
  { declarations = [] }: ts.Symbol,
  isResult: boolean,
): boolean {
  const members = declarations.filter(
    (each) => ts.isClassElement(each) || ts.isParameter(each),
  );
  if (members.length === 0) return false;
  const otherWay = isResult ? /toClassOnly:\s*true/ : /toPlainOnly:\s*true/;
  const usesOf = (name: string, nodes: (ts.Node | undefined)[]) =>
    nodes
      .flatMap((node) => (node ? decoratorsOf(reading, node, name) : []))
      .filter((text) => !otherWay.test(text));
  if (usesOf("Exclude", members).length > 0) return true;
  const exposures = usesOf("Expose", members);
  // A tool belongs to no group.
  if (exposures.some((text) => /\bgroups\b/.test(text))) return true;
  if (exposures.length > 0) return false;
  const classes = members.map((each) => ts.findAncestor(each, ts.isClassLike));
  const ownClass = owner.getSymbol()?.valueDeclaration;
  return usesOf("Exclude", [...classes, ownClass]).length > 0;
}

/** The text of each call of a decorator, made directly or by one of the user's own. */
function decoratorsOf(
  reading: ReadContext,
  node: ts.Node,
  name: string,
): string[] {
  const decorators =
    (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
  return decorators.flatMap(({ expression }) => {
    const callee = ts.isCallExpression(expression)
      ? expression.expression
      : expression;
    if (callee.getText() === name) return expression.getText();
    const symbol = reading.symbolOf(callee);
    if (symbol?.name === name) return expression.getText();
    const declaration = symbol?.valueDeclaration;
    if (!declaration || isInstalled(declaration.getSourceFile())) return [];
    return declaration.getText().match(RegExp(`\\b${name}\\([^)]*`, "g")) ?? [];
  });
}
