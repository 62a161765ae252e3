import type { ToolFailure } from "./calls.js";
import { nearest } from "../decode/nearest.js";
import type { Parser, Parsers } from "./table.js";

type Only = readonly string[] | undefined;

/** Drops the `functions.` before a tool's name, or `<|channel|>` after it, that some models add. */
export function toolName(called: string): string {
  return called.replace(/^functions\.|<\|[^]*$/g, "");
}

export function isOffered(name: string, entry: Parser, only: Only): boolean {
  if (only === undefined || entry.extra) return true;
  if (!Array.isArray(only)) return false;
  return only.some((item) => item === name || entry.groups?.includes(item));
}

/** The names of the tools within `only`, in catalog order. */
export function offeredNames(table: Parsers, only: Only): string[] {
  return [...table]
    .filter(([name, entry]) => isOffered(name, entry, only))
    .map(([name]) => name);
}

/** A tool outside `only` gets the same answer as one that does not exist. */
export function unknownTool(
  table: Parsers,
  name: string,
  only?: Only,
): ToolFailure {
  const names = offeredNames(table, only);
  const shown = name.slice(0, 80);
  const guess = nearest(shown, names);
  const listed = names.slice(0, 20).join(", ") || "none";
  const advice = guess
    ? `Did you mean "${guess}"?`
    : `Available: ${listed}${names.length > 20 ? ", and more" : ""}.`;
  const message = `There is no tool named ${JSON.stringify(shown)}. ${advice}`;
  return { kind: "unknown_tool", message };
}
