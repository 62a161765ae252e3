import type { Diagnostic } from "../model/diagnostic.js";
import { reachable, type Property } from "../model/shape.js";
import { undocumentedArguments, type Tool } from "../model/tool.js";

/** What one tool takes from the context, another must not take from the model by accident. */
export function checkContext(
  tools: Tool[],
  configured: string[],
): Diagnostic[] {
  const owners = new Map<string, Tool>();
  for (const tool of tools)
    for (const parameter of tool.parameters)
      if (parameter.from === "context" && !owners.has(parameter.key))
        owners.set(parameter.key, tool);
  const errors = tools.flatMap((tool) => {
    const refuse = (
      { name }: Property,
      reason: string,
      owner?: Tool,
    ): Diagnostic => {
      const isParameter = tool.parameters.some(
        (each) => each.from === "argument" && each.name === name,
      );
      const supply = isParameter
        ? `Add "@context ${name}"`
        : "Make it a @context parameter of its own";
      return {
        severity: "error",
        message: `In ${tool.name}, the model would choose \`${name}\`, which ${reason}.`,
        fix: `${supply}, or describe it with @param if the model should fill it.`,
        at: tool.source,
        related: owner && { message: "It is context here.", at: owner.source },
      };
    };
    const listed =
      configured.length > 0 ? propertiesNamed(tool, configured) : [];
    return [
      ...listed.map((property) =>
        refuse(property, "the config lists as context"),
      ),
      ...undocumentedArguments(tool).flatMap((property) => {
        const owner = owners.get(property.name);
        return owner && !listed.includes(property)
          ? refuse(property, `${owner.name} takes from the context`, owner)
          : [];
      }),
    ];
  });
  return [...errors, ...checkInstances(tools)];
}

function propertiesNamed(tool: Tool, names: string[]): Property[] {
  return [...reachable(tool.arguments)]
    .flatMap((shape) => (shape.kind === "object" ? shape.properties : []))
    .filter(
      ({ name }) => names.includes(name) && !tool.documented.includes(name),
    );
}

/** Classes of one name share a key of the context, so one's method would run for both. */
function checkInstances(tools: Tool[]): Diagnostic[] {
  const byMember = new Map<string, Tool>();
  return tools.flatMap((tool): Diagnostic | [] => {
    const { path, instance } = tool.callee;
    if (!instance) return [];
    const member = ["context", instance.key, ...instance.path].join(".");
    const first = byMember.get(member) ?? tool;
    byMember.set(member, first);
    if (
      first.source.file === tool.source.file &&
      first.callee.path.join() === path.join()
    )
      return [];
    return {
      severity: "error",
      message: `${first.name} and ${tool.name} are methods of different classes, but both would call \`${member}\`.`,
      fix: "Rename one of the classes.",
      at: tool.source,
      related: { message: "The other one is here.", at: first.source },
    };
  });
}
