import { listConstraints } from "../model/constraints.js";
import {
  contradictionOf,
  describeContradiction,
} from "../model/contradictions.js";
import type { Diagnostic, Position } from "../model/diagnostic.js";
import { matchesShape } from "../model/matches-shape.js";
import {
  alternatives,
  childrenOf,
  reachable,
  resolve,
  type Property,
  type Shape,
} from "../model/shape.js";
import type { ToolSpec } from "../model/tool.js";
import { quotePath } from "../model/wording.js";

interface Visit {
  shape: Shape;
  /** The nearest place in the project's own files. */
  at: Position;
  step?: string;
  parent?: Visit;
}

/** Finds arguments that no value fits, and defaults that their own type refuses. Each is told once. */
export function checkValues(
  tools: readonly Pick<ToolSpec, "name" | "source" | "arguments">[],
): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const seen = new Set<Shape>();
  for (const tool of tools) {
    const report = (visit: Visit, problem: string, fix: string): void => {
      const message = `In ${tool.name}, ${quotePath(pathOf(visit))} ${problem}.`;
      diagnostics.push({ severity: "error", message, fix, at: visit.at });
    };
    const visits: Visit[] = [{ shape: tool.arguments, at: tool.source }];
    for (const visit of visits) {
      const { shape, at } = visit;
      if (seen.has(shape)) continue;
      seen.add(shape);
      const contradiction = shape.constraints && contradictionOf(shape);
      if (contradiction)
        report(
          visit,
          `can never be valid: no value can meet ${describeContradiction(contradiction, shape.constraints!)}`,
          "Loosen or remove one. The tags of a type hold together with those of the property that uses it.",
        );
      const properties = shape.kind === "object" ? shape.properties : [];
      for (const property of properties) {
        const isInstalled = property.at?.file.includes("/node_modules/");
        const part = {
          shape: property.shape,
          at: (!isInstalled && property.at) || at,
          step: property.name,
          parent: visit,
        };
        visits.push(part);
        // A package's comment is not the user's to mend.
        if (!isInstalled && refusesDefault(property))
          report(
            part,
            `has the default ${JSON.stringify(property.default)}, which ${whyRefused(property)}`,
            "Change the default or the bounds. A default that is not a value belongs in the description.",
          );
      }
      const step =
        shape.kind === "union" || shape.kind === "ref" ? undefined : "[]";
      for (const child of childrenOf(shape).slice(properties.length))
        visits.push({ shape: child, at, step, parent: visit });
    }
  }
  return diagnostics;
}

function pathOf(visit: Visit | undefined): string[] {
  const steps: string[] = [];
  for (; visit; visit = visit.parent)
    if (visit.step !== undefined) steps.push(visit.step);
  return steps.reverse();
}

function refusesDefault({
  shape,
  optional,
  default: value,
}: Property): boolean {
  // The parser reads null as "left out".
  if (value === undefined || (value === null && optional)) return false;
  // A default for a `bigint` or a `Date` is written as in code, not as it travels.
  return (
    !matchesShape(shape, value) &&
    ![...reachable(shape)].some(({ kind }) => kind === "builtin")
  );
}

function whyRefused({ shape, default: value }: Property): string {
  const broken = alternatives(shape)
    .flatMap((member) => listConstraints(resolve(member).constraints))
    .find(
      ([name, bound]) =>
        !matchesShape({ kind: "any", constraints: { [name]: bound } }, value!),
    );
  if (!broken) return "its type does not allow";
  const [name, bound] = broken;
  return `breaks @${name}${bound === true ? "" : ` ${bound}`}`;
}
