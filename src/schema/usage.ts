import { uniformItem } from "../model/forms.js";
import { childrenOf, type Shape } from "../model/shape.js";
import { countUses } from "../model/shared-names.js";

/** How one root uses the shapes below it, in any dialect. */
export interface Usage {
  counts: Map<Shape, number>;
  isRecursive: boolean;
  /** Some shape might be shorter as a definition, or has to be one. */
  mayDefine: boolean;
}

const known = new WeakMap<Shape, Usage>();

export function usageOf(root: Shape): Usage {
  let usage = known.get(root);
  if (!usage) known.set(root, (usage = findUsage(root)));
  return usage;
}

function findUsage(root: Shape): Usage {
  const counts = countUses([root], writtenBelow);
  const usage = { counts, isRecursive: false, mayDefine: false };
  counts.forEach((count, shape) => {
    usage.isRecursive ||= shape.kind === "ref";
    usage.mayDefine ||= usage.isRecursive || (count > 1 && !isBare(shape));
  });
  return usage;
}

function writtenBelow(shape: Shape): Shape[] {
  const item = shape.kind === "tuple" && uniformItem(shape);
  return item ? [item] : childrenOf(shape);
}

function isBare(shape: Shape): boolean {
  const { kind, description, constraints = shape.statedConstraints } = shape;
  const isScalar =
    kind === "string" ||
    kind === "number" ||
    kind === "boolean" ||
    kind === "null";
  return isScalar && !description && !constraints;
}
