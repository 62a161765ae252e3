// Which parameter of another function each of a tool's parameters stands for.
import { ts } from "ts-morph";
import {
  parametersAt,
  parametersOfType,
  type SignatureParameter,
} from "../signature-parameters.js";
import { nameOf } from "../syntax.js";

/** How a function was reached from a tool. */
export interface Route {
  kind: "direct" | "wrapper" | "overload";
  /**
   * For each of the tool's parameters, its index in that function, if known.
   * Asked for late, since it takes types that few tools have any use for.
   */
  positions(): (number | undefined)[];
}

export function directRoute(parameters: SignatureParameter[]): Route {
  return { kind: "direct", positions: () => [...parameters.keys()] };
}

/** For `f.bind(self, a, b)`, whose first parameter is the third of `f`. */
export function boundRoute(from: Route, count: number): Route {
  return {
    kind: from.kind,
    positions: () =>
      from.positions().map((at) => (at === undefined ? at : at + count)),
  };
}

/** Overloads order their parameters as they like, so only names say which is which. */
export function overloadRoute(
  parameters: SignatureParameter[],
  overload: ts.SignatureDeclaration,
): Route {
  const names = declaredParameters(overload).map(nameOf);
  return {
    kind: "overload",
    positions: () =>
      parameters.map(({ name }) =>
        name ? found(names.indexOf(name)) : undefined,
      ),
  };
}

/** For `...args: Parameters<typeof f>`, where the compiler keeps the declarations of `f`. */
export function borrowedRoute(
  parameters: SignatureParameter[],
  lender: ts.SignatureDeclaration,
): Route {
  const lent: ts.Node[] = declaredParameters(lender);
  return {
    kind: "direct",
    positions: () =>
      parameters.map(({ declaration }) => found(lent.indexOf(declaration))),
  };
}

/** From the function that a wrapper gives back to one that it was given. */
export function wrapperRoute(
  checker: ts.TypeChecker,
  from: Route,
  result: ts.Expression,
  argument: ts.Node,
  expected: ts.Type | undefined,
): Route {
  const positions = () => {
    const outer = parametersAt(checker, result);
    const callback = expected
      ? parametersOfType(checker, expected, result)
      : [];
    const inner = parametersAt(checker, argument);
    return from.positions().map((at) => {
      const parameter = at === undefined ? undefined : outer[at];
      return parameter && counterpartOf(checker, parameter, callback, inner);
    });
  };
  return { kind: "wrapper", positions };
}

/**
 * `callback` is how the wrapper declares the function that it takes, and `inner`
 * is that function. The strongest evidence that singles out a parameter decides.
 */
function counterpartOf(
  checker: ts.TypeChecker,
  outer: SignatureParameter,
  callback: SignatureParameter[],
  inner: SignatureParameter[],
): number | undefined {
  const declarationOf = ({ own }: SignatureParameter) => own;
  const typeParameterOf = ({ own }: SignatureParameter) => {
    const type = own?.type && checker.getTypeFromTypeNode(own.type);
    return type?.isTypeParameter() ? type : undefined;
  };
  const ownNameOf = ({ name }: SignatureParameter) => name;
  const objectTypeOf = ({ type }: SignatureParameter) =>
    type().flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)
      ? type()
      : undefined;
  for (const evidence of [
    declarationOf,
    typeParameterOf,
    ownNameOf,
    objectTypeOf,
  ])
    for (const candidates of [callback, inner]) {
      const wanted = evidence(outer);
      const matches = candidates.filter(
        (each) => wanted && evidence(each) === wanted,
      );
      if (matches.length === 1) return candidates.indexOf(matches[0]!);
    }
  return undefined;
}

function declaredParameters({
  parameters,
}: ts.SignatureDeclaration): ts.ParameterDeclaration[] {
  return parameters.filter((parameter) => nameOf(parameter) !== "this");
}

const found = (index: number): number | undefined =>
  index < 0 ? undefined : index;
