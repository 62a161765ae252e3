// zod's synchronous parse abandons a promise that it meets, and a rejection would
// then end the process. Only the types tell beforehand that a callback gives one.
import { ts } from "ts-morph";
import { isInstalled, membersOf, type ReadContext } from "../read-context.js";
import type { SchemaUse } from "./schema-uses.js";

const TAKES_CALLBACK =
  /^(refine|superRefine|transform|preprocess|check|custom)$/;

/** For each level of nested objects, whether a property is part of the schema. */
type Filters = ((name: string) => boolean)[];

export function hasAsyncCallback(
  readContext: ReadContext,
  { schema, keys }: SchemaUse,
): boolean {
  const seen = new Set<ts.Node>();
  const visit = (node: ts.Node, filters: Filters): boolean => {
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node))
      return false;
    const [isKept = () => true, ...deeper] = filters;
    if (ts.isPropertyAssignment(node))
      return isKept(nameOf(node)) && visit(node.initializer, deeper);
    if (ts.isShorthandPropertyAssignment(node)) {
      const value = readContext.checker.getShorthandAssignmentValueSymbol(node);
      return isKept(nameOf(node)) && follow(value, deeper);
    }
    if (ts.isIdentifier(node) || ts.isQualifiedName(node))
      return follow(readContext.symbolOf(node), filters);
    if (ts.isPropertyAccessExpression(node)) {
      const member = readContext.symbolOf(node);
      return sourceOf(member)
        ? follow(member, filters)
        : visit(node.expression, filters);
    }
    if (ts.isCallExpression(node)) {
      const { expression: callee, arguments: args } = node;
      const method = ts.isPropertyAccessExpression(callee) && callee.name.text;
      const [first] = args;
      if (first && (method === "pick" || method === "omit")) {
        const mask = readContext.checker.getTypeAtLocation(first);
        const isLeft = (name: string) =>
          isKept(name) && !!mask.getProperty(name) === (method === "pick");
        return visit(callee, [isLeft, ...deeper]);
      }
      if (first && method && TAKES_CALLBACK.test(method)) {
        const { checker } = readContext;
        const [signature] = checker
          .getTypeAtLocation(first)
          .getCallSignatures();
        if (signature)
          return (
            membersOf(signature.getReturnType()).some((type) =>
              type.getProperty("then"),
            ) || [callee, ...args.slice(1)].some((each) => visit(each, filters))
          );
      }
    }
    return !!ts.forEachChild(node, (child) => visit(child, filters));
  };
  const follow = (symbol: ts.Symbol | undefined, filters: Filters): boolean => {
    const source = sourceOf(
      symbol && symbol.flags & ts.SymbolFlags.Alias
        ? readContext.checker.getAliasedSymbol(symbol)
        : symbol,
    );
    if (!source || seen.has(source)) return false;
    seen.add(source);
    return visit(source, filters);
  };
  const path = [...schema.members, ...keys].filter((key) => key !== null);
  return visit(
    schema.node,
    path.map((key) => (name) => name === key),
  );
}

/** The project's code that gives a name its value. */
function sourceOf(symbol: ts.Symbol | undefined): ts.Node | undefined {
  const node = symbol?.valueDeclaration;
  if (!node || isInstalled(node.getSourceFile())) return undefined;
  if (ts.isExportAssignment(node)) return node.expression;
  if (ts.isShorthandPropertyAssignment(node)) return node;
  return ts.isFunctionLike(node)
    ? (node as ts.FunctionDeclaration).body
    : (node as ts.VariableDeclaration).initializer;
}

function nameOf({ name }: ts.ObjectLiteralElement): string {
  return (name as ts.Identifier).text;
}
