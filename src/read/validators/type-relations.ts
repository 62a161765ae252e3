import { ts } from "ts-morph";
import { isUndefined, membersOf } from "../read-context.js";
import { propertyType } from "./schema-values.js";

/** The members of a type that JSON can send. */
export function valuesOf(type: ts.Type): ts.Type[] {
  return membersOf(type).filter((member) => !isUndefined(member));
}

export function sameMembers(
  types: readonly ts.Type[],
  other: ts.Type,
): boolean {
  const members = valuesOf(other);
  return (
    types.length === members.length &&
    types.every((type) => members.includes(type))
  );
}

/**
 * The members of a schema's input that give `kept`, which is part of its
 * `output`. Undefined where a transform hides which those are.
 */
export function narrowedInputs(
  checker: ts.TypeChecker,
  kept: ts.Type[],
  output: ts.Type,
  input: ts.Type,
): ts.Type[] | undefined {
  const inputs = valuesOf(input);
  if (sameMembers(inputs, output)) return kept;
  const outputs = valuesOf(output);
  const resultsOf = (member: ts.Type) =>
    outputs.filter(
      (each) => each === member || haveSameTags(checker, member, each),
    );
  const isTraceable = inputs.every((member) => resultsOf(member).length === 1);
  const isReached = (each: ts.Type) =>
    inputs.some((member) => resultsOf(member)[0] === each);
  const wanted = inputs.filter((member) =>
    kept.includes(resultsOf(member)[0]!),
  );
  return isTraceable && outputs.every(isReached) && wanted.length > 0
    ? wanted
    : undefined;
}

/** Whether both are objects, and no property tells them apart by a literal. */
function haveSameTags(
  checker: ts.TypeChecker,
  a: ts.Type,
  b: ts.Type,
): boolean {
  const OBJECT = ts.TypeFlags.Object | ts.TypeFlags.Intersection;
  if (!(a.flags & OBJECT && b.flags & OBJECT)) return false;
  return a.getProperties().every(({ name }) => {
    const [first, second] = [a, b].map((type) =>
      propertyType(checker, type, name),
    );
    const areTags =
      first!.flags & ts.TypeFlags.Unit &&
      second &&
      second.flags & ts.TypeFlags.Unit;
    return !areTags || first === second;
  });
}

/** Whether a type has properties, and all of them have annotations of their own. */
export function isWrittenOut(type: ts.Type): boolean {
  const properties = type.getProperties();
  return (
    properties.length > 0 &&
    properties.every(({ declarations }) =>
      declarations?.every(
        (node) =>
          ts.isPropertySignature(node) || ts.isPropertyDeclaration(node),
      ),
    )
  );
}
