import { hiddenKeys, reachable, type Shape } from "../../model/shape.js";

const ANYTHING: Shape = { kind: "any" };

const hidesKeys = (shape: Shape): boolean =>
  hiddenKeys(reachable(shape)).length > 0;

/**
 * Parsed arguments as a result that shows all but the hidden keys, since a
 * transform may add others. Nothing, if no validator can fill in a hidden key.
 */
export function shownArguments(root: Shape): Shape | undefined {
  const hasValidators = [...reachable(root)].some((each) => each.validators);
  if (!hasValidators || !hidesKeys(root)) return undefined;
  const refs = new Map<Shape, Shape>();
  const open = (shape: Shape): Shape => {
    // A union's members are told apart by their literals.
    if (!hidesKeys(shape)) return shape.kind === "enum" ? shape : ANYTHING;
    const inPart = <Part extends { shape: Shape }>(part: Part): Part => ({
      ...part,
      shape: open(part.shape),
    });
    switch (shape.kind) {
      case "ref": {
        if (refs.has(shape)) return refs.get(shape)!;
        const ref = { ...shape };
        refs.set(shape, ref);
        return Object.assign(ref, { target: open(shape.target) });
      }
      case "object":
        return {
          ...shape,
          properties: shape.properties.map(inPart),
          rest: open(shape.rest ?? ANYTHING),
        };
      case "tuple":
        return {
          ...shape,
          elements: shape.elements.map(inPart),
          rest: open(shape.rest ?? ANYTHING),
        };
      case "array":
        return { ...shape, items: open(shape.items) };
      case "record":
        return { ...shape, values: open(shape.values) };
      case "union":
        return { ...shape, members: shape.members.map(open) };
      default:
        return shape;
    }
  };
  return open(root);
}
