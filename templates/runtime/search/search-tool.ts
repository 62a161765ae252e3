// The tool `search_tools`, which a model is offered in place of deferred tools.
import { isObject, type Fields } from "../decode/decoder.js";
import { toolSchema } from "../decode/standard-schema.js";
import { definitionOf } from "../dispatch/extra/definitions.js";
import type { ExtraTool } from "../dispatch/extra/extra-tools.js";
import type { ToolTable } from "../dispatch/table.js";
import { SEARCH_LIMIT } from "./catalog-search.js";
import { createRanker, type Ranker } from "./ranking.js";
import { indexTools, type SearchableTool } from "./word-index.js";

export const SEARCH_TOOL = "search_tools";

export interface SearchOptions {
  /** Offers `search_tools` in place of the `@defer` tools or, with `"all"`, of all. */
  search?: boolean | "all" | undefined;
  /** Replaces the ranking. Gives the names of the best of `tools`, best first. */
  rank?:
    | ((
        query: string,
        tools: SearchableTool[],
      ) => readonly string[] | Promise<readonly string[]>)
    | undefined;
}

/** What one request's search looks through. */
export interface SearchScope {
  table: ToolTable;
  /** The provider's definitions of the table's own tools. */
  catalog: readonly object[];
  /** The tools that are left for the search to find. */
  deferred: ReadonlySet<string>;
}

export function deferredAmong(
  table: ToolTable,
  offered: Iterable<string>,
  { search }: SearchOptions,
): Set<string> {
  const isDeferred = (name: string) => {
    const { defer, extra, source, builtIn } = table.get(name)!;
    // A tool that the request itself describes is sent as it is.
    return (search === "all" || defer) && !builtIn && !(extra && !source);
  };
  return new Set(search ? [...offered].filter(isDeferred) : []);
}

const QUERY_SCHEMA = {
  type: "object",
  properties: {
    query: {
      type: "string",
      description: "A few words for the action and its subject.",
    },
  },
  required: ["query"],
  additionalProperties: false,
};

/** `respond` makes the tool's result of what was found. */
export function searchTool(
  scope: SearchScope,
  { rank }: SearchOptions,
  respond: (found: SearchableTool[], callId: string) => unknown,
): ExtraTool {
  const groups = new Set(
    [...scope.deferred].flatMap((name) => scope.table.get(name)?.groups ?? []),
  );
  const topics =
    groups.size > 0
      ? ` Among their topics: ${[...groups].slice(0, 40).join(", ")}.`
      : "";
  return {
    name: SEARCH_TOOL,
    description: `Finds more tools, which you can then call. Search before you say that something cannot be done.${topics}`,
    label: "Looking for tools: {query}",
    readonly: true,
    inputSchema: toolSchema(QUERY_SCHEMA, (value) =>
      typeof (value as Fields)["query"] === "string"
        ? { ok: true, value, repairs: [] }
        : {
            ok: false,
            error: {
              kind: "invalid_arguments",
              message: "query must be a string",
            },
          },
    ),
    async run({ query }: { query: string }, { id }) {
      const found = await findTools(scope, query, rank);
      return found.length > 0
        ? respond(found, id)
        : "No tool fits. Try other words.";
    },
  };
}

async function findTools(
  scope: SearchScope,
  query: string,
  rank: SearchOptions["rank"],
): Promise<SearchableTool[]> {
  const { deferred } = scope;
  const library = libraryOf(scope);
  const { tools } = library;
  if (!rank) {
    library.ranker ??= createRanker(indexTools(tools));
    return library
      .ranker(query, SEARCH_LIMIT, (place) => deferred.has(tools[place]!.name))
      .map((place) => tools[place]!);
  }
  const eligible = tools.filter(({ name }) => deferred.has(name));
  const byName = new Map(eligible.map((tool) => [tool.name, tool]));
  const names = new Set(await rank(query, eligible));
  return [...names]
    .flatMap((name) => byName.get(name) ?? [])
    .slice(0, SEARCH_LIMIT);
}

interface Library {
  tools: SearchableTool[];
  ranker?: Ranker;
}

const libraries = /* @__PURE__ */ new WeakMap<object, Library>();

/** Made from the catalog that is in the bundle anyway, and kept unless a request adds to it. */
function libraryOf({ table, catalog, deferred }: SearchScope): Library {
  const library = libraries.get(catalog) ?? {
    tools: catalog.flatMap((tool) => unwrapped(table, tool)),
  };
  libraries.set(catalog, library);
  const extra = [...deferred].flatMap((name) => {
    const definition = definitionOf(table.get(name));
    return definition
      ? { ...definition.heading, inputSchema: definition.schema }
      : [];
  });
  return extra.length > 0 ? { tools: [...library.tools, ...extra] } : library;
}

/** A definition in any provider's envelope. */
function unwrapped(table: ToolTable, envelope: object): SearchableTool[] {
  const fields = envelope as Fields;
  const { name, description } = fields;
  if (typeof name !== "string")
    return Object.values(fields)
      .filter(isObject)
      .flatMap((inner) => unwrapped(table, inner));
  const schema = Object.entries(fields).find(([key]) =>
    /^(parameters|input_?schema)/i.test(key),
  )?.[1] as Fields;
  return [
    {
      name,
      description: description as string | undefined,
      inputSchema: schema["json"] ?? schema,
      groups: table.get(name)?.groups,
      examples: fields["input_examples"],
    },
  ];
}
