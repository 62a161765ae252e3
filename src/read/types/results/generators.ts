import { ts } from "ts-morph";
import { builtinName } from "../../read-context.js";

/** What a generator yields is its progress, and what it returns its result. */
export type GeneratorPart = "yield" | "return";

/** The position of each part among a generator type's arguments. */
export const GENERATOR_PARTS = { yield: 0, return: 1 } as const;

export function isGeneratorFunction(node: ts.Node | undefined): boolean {
  return !!(node as ts.FunctionDeclaration | undefined)?.asteriskToken;
}

/** Other async iterables are streams, unless a generator is declared as one. */
export function isAsyncGenerator(type: ts.Type): boolean {
  return builtinName(type.getSymbol()) === "AsyncGenerator";
}

/** Absent unless the type is one that an async generator can be declared as. */
export function generatorPartOf(
  checker: ts.TypeChecker,
  type: ts.Type,
  part: GeneratorPart,
): ts.Type | undefined {
  const name = builtinName(type.getSymbol()) ?? "";
  if (!/^Async(Generator|Itera\w+)$/.test(name)) return undefined;
  const parts = checker.getTypeArguments(type as ts.TypeReference);
  return parts[GENERATOR_PARTS[part]];
}

/** The operands of a function's own `yield` and `yield*` expressions. */
export function yieldsOf(node: ts.Node): ts.Expression[] {
  const found: ts.Expression[] = [];
  const visit = (child: ts.Node): void => {
    if (ts.isYieldExpression(child) && child.expression)
      found.push(child.expression);
    if (!ts.isFunctionLike(child)) ts.forEachChild(child, visit);
  };
  ts.forEachChild(node, visit);
  return found;
}
