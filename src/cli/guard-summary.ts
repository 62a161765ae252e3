import { hiddenKeys, reachable, type Shape } from "../model/shape.js";
import type { Tool } from "../model/tool.js";

export interface GuardSummary {
  approval: boolean;
  /** The keys that the caller supplies, an instance's first. */
  context: string[];
  hiddenArguments: string[];
  hiddenResults: string[];
}

/** Types that refer to each other can have more paths than anyone would read. */
const MAX_PATHS = 100;

export function summariseGuards(tool: Tool): GuardSummary {
  const { callee, parameters, result } = tool;
  const keys = parameters.flatMap((each) =>
    each.from === "context" ? each.key : [],
  );
  const withheld = parameters.flatMap((each) =>
    each.from === "nowhere" ? each.name : [],
  );
  return {
    approval: !!tool.approval,
    context: callee.instance ? [callee.instance.key, ...keys] : keys,
    hiddenArguments: [...withheld, ...hiddenPaths(tool.arguments)],
    hiddenResults: result ? hiddenPaths(result) : [],
  };
}

/** Such as `users[].hash`, nearest first. A recursive type is entered once. */
function hiddenPaths(root: Shape): string[] {
  const hides = new Map<Shape, boolean>();
  const leadsToHidden = (shape: Shape): boolean => {
    if (!hides.has(shape))
      hides.set(
        shape,
        [...reachable(shape)].some((each) => keysHiddenBy(each).length > 0),
      );
    return hides.get(shape)!;
  };
  const paths = new Set<string>();
  const queue = [{ shape: root, path: "", above: [root] }];
  for (const { shape, path, above } of queue) {
    for (const key of keysHiddenBy(shape))
      paths.add(`${path}.${key}`.replace(/^\./, ""));
    if (paths.size > MAX_PATHS || queue.length > MAX_PATHS ** 2)
      return [...[...paths].slice(0, MAX_PATHS), "…"];
    for (const [step, child] of stepsFrom(shape))
      if (!above.includes(child) && leadsToHidden(child))
        queue.push({
          shape: child,
          path: path + step,
          above: [...above, child],
        });
  }
  return [...paths];
}

/** `**` stands for any depth, in data whose keys no type declares. */
function keysHiddenBy(shape: Shape): string[] {
  return [
    ...hiddenKeys([shape]),
    ...(shape.conceals ?? []).map((key) => `**.${key}`),
  ];
}

function stepsFrom(shape: Shape): [step: string, child: Shape][] {
  switch (shape.kind) {
    case "array":
      return [["[]", shape.items]];
    case "tuple":
    case "object": {
      const steps: [string, Shape][] =
        shape.kind === "tuple"
          ? shape.elements.map((element, i) => [`[${i}]`, element.shape])
          : shape.properties.map((property) => [
              `.${property.name}`,
              property.shape,
            ]);
      return shape.rest
        ? [...steps, [shape.kind === "tuple" ? "[]" : ".*", shape.rest]]
        : steps;
    }
    case "record":
      return [[".*", shape.values]];
    case "union":
      return shape.members.map((member) => ["", member]);
    case "ref":
      return [["", shape.target]];
    default:
      return [];
  }
}
