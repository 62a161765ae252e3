import { extraEntry, withExtraTools } from "../dispatch/extra/extra-tools.js";
import { offeredNames } from "../dispatch/lookup.js";
import type { NameOrGroup } from "../dispatch/needs.js";
import {
  offeredTools,
  type FieldsOption,
  type Offered,
  type ToolFormat,
} from "../dispatch/offer.js";
import type { AnyTools, Offer } from "../dispatch/options.js";
import type { NameOf, Toolset, ToolTable } from "../dispatch/table.js";

export type CacheTtl = "5m" | "1h";

/** How the tools are put to the model. */
export interface ChoiceOptions<T extends Toolset> extends FieldsOption<T> {
  choice?: "auto" | "required" | "none" | { name: NameOf<T> } | undefined;
  /** `false` asks for one call a turn, where the provider has a switch. */
  parallel?: boolean | undefined;
  /** Marks the request for caching, where the provider needs a mark. */
  cache?: CacheTtl | undefined;
}

export interface ToolOptions<T extends Toolset>
  extends ChoiceOptions<T>, Offer<NameOrGroup<T>> {
  /** The values that each `@choices` string may take in this request. */
  choices?: Partial<T["choices"]> | undefined;
}

/** What one request offers to the model. */
export interface Selection extends ChoiceOptions<AnyTools>, Offered {
  /** A tool that the model must call, and so is never deferred. */
  forced: string | undefined;
  /** Tools that are sent as deferred, for `search_tools` to load. */
  deferred?: ReadonlySet<string> | undefined;
  /** The model has had its first turn, so the request's own choice relaxes. */
  relaxed?: boolean;
}

export function select(
  catalog: ToolTable,
  options: ToolOptions<AnyTools> = {},
): Selection {
  const { choice, parallel, only, cache, choices, toolFields } = options;
  const table = withExtraTools(catalog, options.extraTools);
  const offered = new Set(offeredNames(table, only));
  const named = choice && !["auto", "required", "none"].includes(`${choice}`);
  const forced = named ? (choice as { name: string }).name : undefined;
  if (
    named ? !offered.has(forced ?? "") : choice === "required" && !offered.size
  ) {
    const names = [...offered].join(", ") || "none";
    throw new Error(
      `The choice ${JSON.stringify(choice)} fits no tool. Offered: ${names}.`,
    );
  }
  if (cache && cache !== "5m" && cache !== "1h") {
    throw new Error(`cache must be "5m" or "1h", not ${cache}.`);
  }
  return {
    table,
    offered,
    forced,
    choice,
    parallel,
    cache,
    choices,
    toolFields,
  };
}

export function forcesCall(choice: Selection["choice"]): boolean {
  return choice === "required" || typeof choice === "object";
}

/** A choice that forces a call would otherwise never let the model answer. */
export function relax(selection: Selection): Selection {
  const choice = forcesCall(selection.choice) ? "auto" : selection.choice;
  return { ...selection, relaxed: true, choice };
}

/** Only the caller can answer a call to a function that its own request offers. */
export function withOwnTools(
  catalog: ToolTable,
  names: readonly (string | undefined)[] = [],
): ToolTable {
  if (names.length === 0) return catalog;
  const table = new Map(catalog);
  for (const name of names) {
    if (name === undefined || table.has(name)) continue;
    const entry = extraEntry({ name, inputSchema: {}, external: true });
    delete entry.source;
    table.set(name, entry);
  }
  return table;
}

/**
 * The request's own tools, then the offered ones. `searchable` says that the
 * model has a tool search to find deferred tools with.
 */
export function toolList<Tool extends object>(
  selection: Selection,
  catalog: readonly Tool[],
  own: readonly Tool[] | null | undefined,
  format: ToolFormat<Tool>,
  searchable = false,
): Tool[] {
  const { table, forced } = selection;
  const tools = (own ?? []).filter((tool) => {
    const entry = table.get(format.nameOf(tool) ?? "");
    return !entry || (entry.extra && !entry.source);
  });
  for (const tool of offeredTools(selection, catalog, format)) {
    const name = format.nameOf(tool) ?? "";
    const deferred =
      selection.deferred?.has(name) ||
      (searchable && table.get(name)?.defer && name !== forced);
    tools.push(copyJson(deferred ? { ...tool, defer_loading: true } : tool));
  }
  return tools;
}

/** A client may edit its request, and that must reach no other run's catalog. */
function copyJson<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyJson) as Value;
  const copy = { ...value };
  for (const key in copy)
    if (typeof copy[key] === "object") copy[key] = copyJson(copy[key]);
  return copy;
}

/** Drops the keys whose value is `undefined`. */
export function defined<Fields extends object>(fields: Fields): Fields {
  const kept = Object.entries(fields).filter(
    ([, value]) => value !== undefined,
  );
  return Object.fromEntries(kept) as Fields;
}
