import { offeredNames } from "../dispatch/lookup.js";
import type { AnyTools } from "../dispatch/options.js";
import type { NameOf, Toolset, ToolTable } from "../dispatch/table.js";

export type CacheTtl = "5m" | "1h";

export interface ToolOptions<T extends Toolset> {
  choice?: "auto" | "required" | "none" | { name: NameOf<T> } | undefined;
  /** `false` asks for one call a turn, where the provider has a switch. */
  parallel?: boolean | undefined;
  /** The tools and groups to offer. All of them by default. */
  only?: readonly (NameOf<T> | T["group"])[] | undefined;
  /** Marks the request for caching, where the provider needs a mark. */
  cache?: CacheTtl | undefined;
}

/** What one request offers to the model. */
export interface Selection extends ToolOptions<AnyTools> {
  table: ToolTable;
  offered: ReadonlySet<string>;
  /** A tool that the model must call, and so is never deferred. */
  forced: string | undefined;
  /** The model has had its first turn, so the request's own choice relaxes. */
  relaxed?: boolean;
}

export function select(
  table: ToolTable,
  { choice, parallel, only, cache }: ToolOptions<AnyTools> = {},
): Selection {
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
  return { table, offered, forced, choice, parallel, cache };
}

/**
 * The request's own tools, then the offered part of the catalog. `searchable`
 * says that the model has a tool search to find deferred tools with.
 */
export function toolList<Tool extends object>(
  { table, offered, forced }: Selection,
  catalog: readonly Tool[],
  own: readonly Tool[] | null | undefined,
  nameOf: (tool: Tool) => string | undefined,
  searchable = false,
): Tool[] {
  const tools = (own ?? []).filter((tool) => !table.has(nameOf(tool) ?? ""));
  for (const tool of catalog) {
    const name = nameOf(tool) ?? "";
    if (!offered.has(name)) continue;
    const deferred = searchable && table.get(name)?.defer && name !== forced;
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
