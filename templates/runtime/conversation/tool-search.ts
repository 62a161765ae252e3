import type { ToolResult } from "../dispatch/calls.js";
import { withBuiltInTools } from "../dispatch/extra/extra-tools.js";
import { toolName } from "../dispatch/lookup.js";
import type { Toolset } from "../dispatch/table.js";
import {
  deferredAmong,
  SEARCH_TOOL,
  searchTool,
  type SearchOptions,
} from "../search/search-tool.js";
import type { Adapter } from "./adapter.js";
import type { Selection } from "./selection.js";

export interface RunSearchOptions extends SearchOptions {
  /** `false` adds found tools to `tools`, for a model that lacks its API's own way to load them. */
  nativeSearch?: boolean | undefined;
}

/** A search's result is the text that the model is given. */
export type SearchResult = ToolResult<
  Toolset & Record<"arguments" | "returns", Record<typeof SEARCH_TOOL, string>>
>;

/** A run's search. What it has found is read from the history, so any run can resume it. */
export interface ToolSearch {
  /** With `search_tools`, and without the tools that it stands for. */
  selection: Selection;
  /** What to offer, now that the history is `messages`. */
  offered(messages: readonly unknown[]): ReadonlySet<string>;
  /** The messages that answer a turn, with what they need to load the tools it found. */
  load(answers: unknown[], earlier: readonly unknown[]): unknown[];
}

const AVAILABLE = "Tools now available: ";
const AVAILABLE_LIST = /Tools now available: ([\w, -]+)\./g;

/** The most that Chat Completions takes. Past it, the earliest finds are dropped. */
const MAX_OFFERED = 128;

/** Undefined where no tool is left to search for. */
export function startSearch(
  adapter: Adapter,
  whole: Selection,
  options: RunSearchOptions,
): ToolSearch | undefined {
  const deferred = deferredAmong(whole.table, whole.offered, options);
  deferred.delete(whole.forced ?? "");
  if (deferred.size === 0) return undefined;

  const byCall = new Map<string, string[]>();
  const scope = { table: whole.table, catalog: adapter.catalog, deferred };
  const tool = searchTool(scope, options, (found, id) => {
    const names = found.map(({ name }) => name);
    byCall.set(id, names);
    return `${AVAILABLE}${names.join(", ")}.`;
  });
  const always = [...whole.offered]
    .filter((name) => !deferred.has(name))
    .concat(SEARCH_TOOL);
  const loader =
    options.nativeSearch === false ? undefined : adapter.toolLoader;
  const selection: Selection = {
    ...whole,
    table: withBuiltInTools(whole.table, [tool]),
    offered: new Set(loader?.listsDeferred ? [...always, ...deferred] : always),
    deferred: loader?.listsDeferred && deferred,
  };
  const foundIn = (messages: readonly unknown[]) =>
    namesFound(adapter, messages).filter((name) => deferred.has(name));
  return {
    selection,
    offered(messages) {
      if (loader) return selection.offered;
      const room = Math.max(MAX_OFFERED - always.length, 16);
      return new Set([...always, ...foundIn(messages).slice(-room)]);
    },
    load(answers, earlier) {
      if (!loader || byCall.size === 0) return answers;
      const loaded = new Set(foundIn(earlier));
      const fresh = [...byCall.values()]
        .flat()
        .filter((name) => !loaded.has(name));
      const messages = loader.load(answers, byCall, {
        ...selection,
        offered: new Set(fresh),
      });
      byCall.clear();
      return messages;
    },
  };
}

/** The tools that searches have given, by their latest find. */
function namesFound(adapter: Adapter, messages: readonly unknown[]): string[] {
  const names = new Set<string>();
  const searches = new Set<string | undefined>();
  messages.forEach((message, position) => {
    const { calls = [], settles = [] } = adapter.scan(message, position);
    const settled = settles === "all" ? [...searches] : settles;
    if (settled.filter((id) => searches.delete(id)).length > 0) {
      for (const [, list] of JSON.stringify(message).matchAll(AVAILABLE_LIST)) {
        for (const name of list!.split(", ")) {
          names.delete(name);
          names.add(name);
        }
      }
    }
    for (const { id, name } of calls)
      if (toolName(name) === SEARCH_TOOL) searches.add(id);
  });
  return [...names];
}
