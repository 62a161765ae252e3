import type { Shape } from "./shape.js";

/** A shape's own description, then a line for each literal that has one. */
export function descriptionLines(shape: Shape): (string | undefined)[] {
  const members = shape.kind === "enum" ? shape.members : [];
  return [
    shape.description,
    ...members.map(
      ({ value, description }) =>
        description && `- ${JSON.stringify(value)}: ${description}`,
    ),
  ];
}
