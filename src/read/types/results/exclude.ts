// class-transformer's `@Exclude()` and `@Expose()`.
import { ts } from "ts-morph";
import { isInstalled, type ReadContext } from "../../read-context.js";
import { heritageOf } from "../type-origin.js";

/** Whether class-transformer would leave a property out of a result, or out of an input. */
export function isExcluded(
  readContext: ReadContext,
  owner: ts.Type,
  property: ts.Symbol,
  isResult: boolean,
): boolean {
  const members = [...classMembersOf(readContext, property, new Set())];
  if (members.length === 0) return false;
  const otherWay = isResult ? /toClassOnly:\s*true/ : /toPlainOnly:\s*true/;
  const usesOf = (name: string, nodes: (ts.Node | undefined)[]) =>
    nodes
      .flatMap((node) => (node ? decoratorsOf(readContext, node, name) : []))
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

/** A property's declarations in classes, with those that they override. */
function classMembersOf(
  readContext: ReadContext,
  property: ts.Symbol,
  found: Set<ts.Node>,
): Set<ts.Node> {
  for (const member of property.declarations ?? []) {
    if (
      found.has(member) ||
      !(ts.isClassElement(member) || ts.isParameter(member))
    )
      continue;
    found.add(member);
    const holder = ts.findAncestor(member, ts.isClassLike);
    if (!holder || isInstalled(holder.getSourceFile())) continue;
    for (const base of heritageOf(holder)) {
      const overridden = readContext.checker
        .getTypeAtLocation(base)
        .getProperty(property.name);
      if (overridden) classMembersOf(readContext, overridden, found);
    }
  }
  return found;
}

/** The text of each call of a decorator, made directly or by one of the user's own. */
function decoratorsOf(
  readContext: ReadContext,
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
    const symbol = readContext.symbolOf(callee);
    if (symbol?.name === name) return expression.getText();
    const declaration = symbol?.valueDeclaration;
    if (!declaration || isInstalled(declaration.getSourceFile())) return [];
    return declaration.getText().match(RegExp(`\\b${name}\\([^)]*`, "g")) ?? [];
  });
}
