// Over MCP, a found tool joins the connection's list. Without a session there
// is no such list, so `call_tool` reaches what was found.
import { isObject } from "../../runtime/decode/decoder.js";
import {
  withBuiltInTools,
  type ExtraTool,
} from "../../runtime/dispatch/extra/extra-tools.js";
import { withChoices } from "../../runtime/dispatch/choices.js";
import { exposedError } from "../../runtime/dispatch/failures.js";
import type { Offered } from "../../runtime/dispatch/offer.js";
import {
  deferredAmong,
  searchTool,
  type SearchOptions,
} from "../../runtime/search/search-tool.js";
import type { CallParams, CatalogTool } from "./protocol.js";

/** What one connection's searches have found. */
export interface Finds {
  names: Set<string>;
  /** Tells the client that its list has changed. */
  announce(): Promise<unknown>;
}

const CALL_TOOL: ExtraTool = {
  name: "call_tool",
  description: "Calls a tool that search_tools has found.",
  inputSchema: {
    type: "object",
    properties: { name: { type: "string" }, arguments: { type: "object" } },
    required: ["name"],
  },
  // A call that names a tool is unwrapped before it gets here.
  run() {
    throw exposedError("Give the tool's name as `name`.");
  },
};

/** `whole`, with `search_tools` in place of the deferred tools that are not found yet. */
export function withSearch(
  whole: Offered,
  catalog: readonly CatalogTool[],
  options: SearchOptions,
  finds: Finds | undefined,
): Offered {
  const { table, choices } = whole;
  const deferred = deferredAmong(table, whole.offered, options);
  if (deferred.size === 0) return whole;
  const tool = searchTool(
    { table, catalog, deferred },
    options,
    async (found) => {
      const fresh = found.filter(({ name }) => !finds?.names.has(name));
      for (const { name } of fresh) finds?.names.add(name);
      if (fresh.length > 0) await finds?.announce();
      const tools = found.map(({ name, description, inputSchema }) => ({
        name,
        description,
        inputSchema,
      }));
      return { tools: choices ? withChoices(tools, choices) : tools };
    },
  );
  const added = finds ? [tool] : [tool, CALL_TOOL];
  const listed = [...whole.offered].filter(
    (name) => !deferred.has(name) || finds?.names.has(name),
  );
  return {
    ...whole,
    table: withBuiltInTools(table, added),
    offered: new Set([...listed, ...added.map(({ name }) => name)]),
  };
}

/** The call that a `call_tool` stands for, or any other call itself. */
export function unwrapCall(params: CallParams): CallParams {
  const inner = params.arguments;
  return params.name === CALL_TOOL.name &&
    isObject(inner) &&
    typeof inner["name"] === "string"
    ? { ...params, name: inner["name"], arguments: inner["arguments"] }
    : params;
}
