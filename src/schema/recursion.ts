import { childrenOf, type Shape } from "../model/shape.js";

/** Whether `to` can be reached from `from` by the given steps. */
function reaches(
  from: Shape,
  to: Shape,
  stepsOf: (shape: Shape) => Shape[],
): boolean {
  const found = new Set([from]);
  for (const shape of found) {
    if (shape === to) return true;
    for (const next of stepsOf(shape)) found.add(next);
  }
  return false;
}

/** Whether a property's type leads back to its owner past no optional property. */
export function closesRequiredLoop(owner: Shape, value: Shape): boolean {
  return reaches(value, owner, (shape) =>
    shape.kind === "object"
      ? shape.properties
          .filter(({ optional }) => !optional)
          .map((property) => property.shape)
      : childrenOf(shape),
  );
}

/** Whether a type holds itself past no property at all, as `type List = List[]` does. */
export function loopsWithoutProperty(ref: Shape & { kind: "ref" }): boolean {
  return reaches(ref.target, ref, (shape) =>
    shape.kind === "object"
      ? shape.rest
        ? [shape.rest]
        : []
      : childrenOf(shape),
  );
}
