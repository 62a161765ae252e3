// Finds what a type parameter stands for where the reader has no binding for it.
import { ts } from "ts-morph";
import { overriddenBy } from "../tools/guards/contracts.js";
import type { ReadContext } from "../read-context.js";
import {
  isReference,
  targetOf,
  type Reference,
  type Scope,
  type TypeSite,
} from "../types/scopes.js";
import { heritageOf } from "../types/type-origin.js";

/** Unlike the reader's own scopes, this keeps every argument. */
export function bindArguments(
  declaration: ts.Node,
  reference: Reference,
  scope: Scope | undefined,
): Scope {
  const { typeParameters = [] } =
    declaration as Partial<ts.InterfaceDeclaration>;
  const bindings = new Map<ts.Node, TypeSite>();
  typeParameters.forEach((parameter, i) => {
    const node = reference.typeArguments?.[i] ?? parameter.default;
    if (node) bindings.set(parameter, { node, scope });
  });
  return { id: -1, bindings };
}

/** The `Sku` of `const find: Handler<Sku> = …`, or of the `Base<Sku>` that a tool's class extends. */
export function argumentInDeclaration(
  readContext: ReadContext,
  tool: ts.Node,
  parameter: ts.Node,
): TypeSite | undefined {
  const seen = new Set<ts.Node>();
  const search = (
    node: ts.Node,
    scope: Scope | undefined,
  ): TypeSite | undefined => {
    if (ts.isBlock(node) || seen.has(node)) return undefined;
    seen.add(node);
    const declarations = isReference(node)
      ? targetOf(readContext, node)?.declarations
      : undefined;
    for (const declaration of declarations ?? []) {
      const inner = bindArguments(declaration, node as Reference, scope);
      if (inner.bindings.has(parameter)) return inner.bindings.get(parameter);
      const parts = ts.isTypeAliasDeclaration(declaration)
        ? [declaration.type]
        : heritageOf(declaration);
      for (const part of parts) {
        const found = search(part, inner);
        if (found) return found;
      }
    }
    return ts.forEachChild(node, (child) => search(child, scope));
  };
  const places: ts.Node[] = [tool];
  for (let node = tool; !ts.isSourceFile(node); node = node.parent) {
    const { type } = node as ts.VariableDeclaration;
    places.push(...heritageOf(node), ...(type ? [type] : []));
  }
  for (const place of places) {
    const found = search(place, undefined);
    if (found) return found;
  }
  return undefined;
}

/** The parameter of the function type that gives an unannotated parameter its type. */
export function contextualParameter(
  checker: ts.TypeChecker,
  parameter: ts.ParameterDeclaration,
): ts.Node | undefined {
  const { parent } = parameter;
  const type = ts.isExpression(parent)
    ? checker.getContextualType(parent)
    : overriddenBy(checker, parent).types.find(
        (each) => each.getCallSignatures()[0],
      );
  const [signature] = type?.getNonNullableType().getCallSignatures() ?? [];
  const found =
    signature?.parameters[parent.parameters.indexOf(parameter)]
      ?.valueDeclaration;
  return found === parameter ? undefined : found;
}

/** The `sku` of `logged((sku: Sku) => …)`, for the type parameter that `logged` infers from it. */
export function parametersThatGive(
  checker: ts.TypeChecker,
  code: ts.Node,
  parameter: ts.TypeParameterDeclaration,
): ts.Node[] {
  const wanted = checker.getTypeAtLocation(parameter);
  const parametersOf = (node: ts.Node) =>
    checker.getTypeAtLocation(node).getNonNullableType().getCallSignatures()[0]
      ?.parameters ?? [];
  const inCall = (call: ts.CallExpression): ts.Node[] => {
    const wrapper = checker.getResolvedSignature(call)?.declaration;
    return call.arguments.flatMap((argument, i) => {
      const expected = wrapper?.parameters[i];
      const index = expected
        ? parametersOf(expected).findIndex(
            (each) => checker.getTypeOfSymbol(each) === wanted,
          )
        : -1;
      return (
        (index >= 0 && parametersOf(argument)[index]?.valueDeclaration) || []
      );
    });
  };
  const found: ts.Node[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isCallExpression(node)) found.push(...inCall(node));
    if (!ts.isFunctionLike(node)) ts.forEachChild(node, visit);
  };
  visit(code);
  return found;
}
