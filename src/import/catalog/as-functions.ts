import type { Diagnostic } from "../../model/diagnostic.js";
import { Interner } from "../../model/intern.js";
import { mapShapes } from "../../model/map-shapes.js";
import { reachable, type Shape } from "../../model/shape.js";
import type { ToolSpec } from "../../model/tool.js";
import { unionOf } from "../../model/unions.js";
import { joinText } from "../../model/wording.js";
import { NO_ARGUMENTS } from "./arguments.js";
import type { ImportedCatalog } from "./read-catalog.js";
import { fitNames } from "./tool-names.js";

/** Changes what an annotated function cannot say as a catalog does, with a warning for each change. */
export function fitToFunctions<T extends ToolSpec>(
  specs: readonly T[],
): { tools: T[]; diagnostics: Diagnostic[] } {
  const { tools, diagnostics } = fitNames(specs);
  const fitted = tools.map((tool) => {
    const warn = (message: string, fix?: string): void => {
      diagnostics.push({
        severity: "warning",
        message: `${tool.name}: ${message}`,
        fix,
        at: tool.source,
      });
    };
    const { properties, rest, description } = tool.arguments;
    const known = new Set(properties.map(({ name }) => name));
    const label = tool.label?.replace(
      /\{([^{}.]+)([^{}]*)\}/g,
      (whole, name: string, path: string) =>
        known.has(name) ? whole : `(${name}${path})`,
    );
    if (label !== tool.label)
      warn(
        "Braces in a label stand for an argument, so those in its title are now parentheses.",
      );
    if (known.size > 0) return { ...tool, label };
    if (rest)
      warn(
        "Its schema takes keys of any name and lists none. A function's arguments have names, so it takes none.",
        "Add the parameters that it needs.",
      );
    return {
      ...tool,
      label,
      description: joinText(tool.description, description),
      arguments: NO_ARGUMENTS,
      examples: [],
    };
  });
  const bounded = tools.find(
    ({ result }) =>
      result && [...reachable(result)].some(({ constraints }) => constraints),
  );
  if (bounded)
    diagnostics.push({
      severity: "warning",
      message:
        "Nothing checks a result, so bounds and formats in an output schema, such as integer, are not promised by the generated catalogs.",
      at: bounded.source,
    });
  return { tools: fitted, diagnostics };
}

/** What a catalog promises of a function that returns this type. */
function asPromised(result: Shape): Shape {
  const interner = new Interner();
  return mapShapes(result, (shape) =>
    interner.intern({ ...asSerialised(shape), constraints: undefined }),
  );
}

/** Where a type allows `undefined`, JSON leaves a property out and writes null for an element. */
function asSerialised(shape: Shape): Shape {
  if (shape.kind === "object")
    return {
      ...shape,
      properties: shape.properties.map((each) =>
        each.shape.kind === "any" ? { ...each, optional: true } : each,
      ),
    };
  if (shape.kind === "tuple")
    return {
      ...shape,
      elements: shape.elements.map((each) =>
        each.optional
          ? { ...each, shape: unionOf([each.shape, { kind: "null" }])! }
          : each,
      ),
    };
  if (shape.kind !== "union") return shape;
  // Members that differed only in their bounds are now one.
  const [first, ...others] = new Set(shape.members);
  return others.length > 0
    ? { ...shape, members: [first!, ...others] }
    : {
        ...first!,
        description: joinText(shape.description, first!.description),
      };
}

/** A catalog's tools as `import` and `generate` would bring them back, so that `diff` lists only later edits. */
export function asGenerated({ tools, isOwn }: ImportedCatalog): {
  tools: ToolSpec[];
  diagnostics: Diagnostic[];
} {
  if (isOwn) return { tools, diagnostics: [] };
  const fitted = fitToFunctions(tools);
  return {
    ...fitted,
    tools: fitted.tools.map((tool) => ({
      ...tool,
      result: tool.result && asPromised(tool.result),
    })),
  };
}
