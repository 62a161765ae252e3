import { ts } from "ts-morph";
import type { Parameter } from "../../model/tool.js";
import type { ValueAnnotations } from "../comments/annotations.js";
import { functionOf } from "./syntax.js";

/** One parameter of a signature. */
export interface SignatureParameter {
  /** Absent when it is destructured. */
  name: string | undefined;
  /** Where its type is written. */
  declaration: ts.Node;
  /** Where its default and its pattern are written. */
  own: ts.ParameterDeclaration | undefined;
  /** Asked for late, as a context parameter's type need not even be loaded. */
  type(): ts.Type;
  optional: boolean;
  rest: boolean;
  /** Where it comes from, once that is found not to be the model. */
  supplied?: Parameter;
  /** The tags that it has in the functions that the tool implements or wraps. */
  inherited?: ValueAnnotations | undefined;
  /** Why it seems not to be the model's to fill, though no tag says so. */
  doubt?: string;
}

/** The parameters of the function that a declaration or an expression is, holds or describes. */
export function parametersAt(
  checker: ts.TypeChecker,
  node: ts.Node,
): SignatureParameter[] {
  const signature =
    ts.isFunctionLike(node) &&
    !ts.isGetAccessor(node) &&
    checker.getSignatureFromDeclaration(node);
  if (signature) return parametersOf(checker, signature, node, node);
  const value = ts.isExportAssignment(node) ? node.expression : node;
  return parametersOfType(checker, checker.getTypeAtLocation(value), node);
}

/** Of several overloads, a wrapper sees the last. */
export function parametersOfType(
  checker: ts.TypeChecker,
  type: ts.Type,
  node: ts.Node,
): SignatureParameter[] {
  const signature = checker.getNonNullableType(type).getCallSignatures().at(-1);
  const body = ts.isGetAccessor(node) ? undefined : functionOf(node);
  return signature ? parametersOf(checker, signature, body, node) : [];
}

/** `body` is the function as written, which knows the parameters' names and defaults. */
export function parametersOf(
  checker: ts.TypeChecker,
  signature: ts.Signature,
  body: ts.SignatureDeclaration | undefined,
  fallback: ts.Node,
): SignatureParameter[] {
  const written = body?.parameters.filter(
    (parameter) => identifierOf(parameter) !== "this",
  );
  return signature.parameters.flatMap((symbol, i): SignatureParameter[] => {
    const declaration = symbol.valueDeclaration as
      ts.ParameterDeclaration | undefined;
    const own = written?.[i] ?? declaration;
    const type = () => checker.getTypeOfSymbol(symbol);
    const rest = !!declaration?.dotDotDotToken;
    if (rest && checker.isTupleType(type()))
      return expandRest(checker, type() as ts.TupleTypeReference, declaration);
    const optional =
      rest ||
      (!!declaration &&
        (checker.isOptionalParameter(declaration) ||
          !!declaration.initializer));
    return [
      {
        name: own ? identifierOf(own) : symbol.name,
        declaration: declaration ?? fallback,
        own,
        type,
        optional,
        rest,
      },
    ];
  });
}

export function namesOf(parameters: SignatureParameter[]): string[] {
  return parameters
    .map(({ name }) => name)
    .filter((name) => name !== undefined);
}

/** A wrapper's `...args: A` stands for the parameters of the function that it wraps. */
function expandRest(
  checker: ts.TypeChecker,
  tuple: ts.TupleTypeReference,
  rest: ts.ParameterDeclaration,
): SignatureParameter[] {
  const { elementFlags, labeledElementDeclarations } = tuple.target;
  if (elementFlags.some((flags) => flags & ts.ElementFlags.Variable))
    return [
      {
        name: identifierOf(rest),
        declaration: rest,
        own: rest,
        type: () => tuple,
        optional: false,
        rest: true,
      },
    ];
  return elementFlags.map((flags, i) => {
    const label = labeledElementDeclarations?.[i];
    return {
      name: label && identifierOf(label),
      declaration: label ?? rest,
      own: label && ts.isParameter(label) ? label : undefined,
      type: () => checker.getTypeArguments(tuple)[i]!,
      optional: (flags & ts.ElementFlags.Optional) !== 0,
      rest: false,
    };
  });
}

function identifierOf({ name }: { name: ts.Node }): string | undefined {
  return ts.isIdentifier(name) ? name.text : undefined;
}
