import type { Diagnostic } from "../../model/diagnostic.js";
import { TOOL_NAME, type ToolSpec } from "../../model/tool.js";

const MAX_LENGTH = 64;

/** Renames the tools whose names `rule` refuses or that repeat. Good names are never taken from their tools. */
export function fitNames<T extends ToolSpec>(
  tools: readonly T[],
  rule: RegExp = TOOL_NAME,
): { tools: T[]; diagnostics: Diagnostic[] } {
  const taken = new Set(
    tools.map(({ name }) => name).filter((name) => rule.test(name)),
  );
  const counts = new Map<string, number>();
  const firsts = new Map<string, T>();
  const diagnostics: Diagnostic[] = [];

  const renamed = tools.map((tool) => {
    const first = firsts.get(tool.name);
    if (!first) firsts.set(tool.name, tool);
    if (!first && rule.test(tool.name)) return tool;

    const base = plainName(tool.name);
    let name = base;
    while (taken.has(name)) {
      counts.set(base, (counts.get(base) ?? 1) + 1);
      const suffix = `_${counts.get(base)}`;
      name = base.slice(0, MAX_LENGTH - suffix.length) + suffix;
    }
    taken.add(name);
    const cause = first ? "is used twice" : `does not match ${rule.source}`;
    diagnostics.push({
      severity: "warning",
      message: `The name ${JSON.stringify(tool.name)} ${cause}, so this tool is now ${name}.`,
      at: tool.source,
      related: first && { message: "The first is here.", at: first.source },
    });
    return { ...tool, name };
  });
  return { tools: renamed, diagnostics };
}

function plainName(name: string): string {
  return name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w-]+/g, "_")
    .replace(/^_$/, "tool")
    .replace(/^(?![A-Za-z_])/, "_")
    .slice(0, MAX_LENGTH);
}
