import { createRanker } from "../../templates/runtime/search/ranking.js";
import { SEARCH_LIMIT } from "../../templates/runtime/search/catalog-search.js";
import { indexTools } from "../../templates/runtime/search/word-index.js";
import { stemOf, wordsOf } from "../../templates/runtime/search/words.js";
import { searchable } from "../emit/modules/search-index.js";
import type { ToolSpec } from "../model/tool.js";

/** Two tools whose names and descriptions share this much of their words read alike. */
const CONFUSING_OVERLAP = 0.8;

export interface Findability {
  /** Pairs of tools that a model or a search would take for each other. */
  confusable: [string, string][];
  /** Tools that a search for their own description does not give. */
  unfindable: string[];
}

/** Searches the tools as `searchTools` will. */
export function searchOver(
  tools: ToolSpec[],
): (query: string, limit?: number) => ToolSpec[] {
  const rank = createRanker(indexTools(tools.map(searchable)));
  return (query, limit = SEARCH_LIMIT) =>
    rank(query, limit, () => true).map((place) => tools[place]!);
}

export function checkFindability(tools: ToolSpec[]): Findability {
  const search = searchOver(tools);
  const pairs = new Map<string, [string, string]>();
  const unfindable: string[] = [];
  for (const tool of tools) {
    const found = search(tool.description ?? "");
    if (!found.includes(tool)) unfindable.push(tool.name);
    for (const other of found)
      if (other !== tool && overlap(tool, other) >= CONFUSING_OVERLAP) {
        const pair = [tool.name, other.name].toSorted() as [string, string];
        pairs.set(pair.join(), pair);
      }
  }
  return { confusable: [...pairs.values()], unfindable };
}

/** The share of two tools' words that both have. */
function overlap(...tools: [ToolSpec, ToolSpec]): number {
  const [a, b] = tools.map(
    ({ name, description = "" }) =>
      new Set(wordsOf(`${name} ${description}`).map(stemOf)),
  ) as [Set<string>, Set<string>];
  return (
    [...a].filter((stem) => b.has(stem)).length / new Set([...a, ...b]).size
  );
}
