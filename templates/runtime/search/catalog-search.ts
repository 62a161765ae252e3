import { isOffered } from "../dispatch/lookup.js";
import type { NameOf, Toolset, ToolTable } from "../dispatch/table.js";
import { createRanker, type Ranker } from "./ranking.js";
import type { WordIndex } from "./word-index.js";

/** How many tools a search gives, unless it is told otherwise. */
export const SEARCH_LIMIT = 5;

export type SearchTools<T extends Toolset> = (
  query: string,
  options?: {
    /** The most names to give. 5 by default. */
    limit?: number | undefined;
    /** The tools and groups to search. All of them by default. */
    only?: readonly (NameOf<T> | T["group"])[] | undefined;
  },
) => NameOf<T>[];

/** `getIndex` gives the index of the table's tools, in the table's order. */
export function bindSearch<T extends Toolset>(
  getTable: () => ToolTable,
  getIndex: () => WordIndex,
): SearchTools<T> {
  let rank: Ranker | undefined;
  let names: string[] | undefined;
  return (query, { limit = SEARCH_LIMIT, only } = {}) => {
    const table = getTable();
    const all = (names ??= [...table.keys()]);
    rank ??= createRanker(getIndex());
    return rank(query, limit, (place) =>
      isOffered(all[place]!, table.get(all[place]!)!, only),
    ).map((place) => all[place] as NameOf<T>);
  };
}
