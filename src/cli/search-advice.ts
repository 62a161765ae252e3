import { checkFindability, type Findability } from "../check/findability.js";
import type { ToolSpec } from "../model/tool.js";

/**
 * A search takes a request of its own, loads five tools and misses about one
 * time in ten. Below both of these sizes it saves too little to be worth that.
 */
const WORTH_SEARCHING = { tools: 30, tokens: 10_000 };

/** A longer list would bury the rest of the report. `--json` has all. */
const MAX_NAMED = 20;

export interface SearchAdvice extends Findability {
  isAdvised: boolean;
}

/** `tokens` is the largest catalog's size. */
export function adviseOnSearch(
  tools: ToolSpec[],
  tokens: number,
  isOverLimit: boolean,
): SearchAdvice {
  const isLarge =
    tools.length >= WORTH_SEARCHING.tools && tokens >= WORTH_SEARCHING.tokens;
  return { isAdvised: isLarge || isOverLimit, ...checkFindability(tools) };
}

export function renderSearchAdvice({
  isAdvised,
  confusable,
  unfindable,
}: SearchAdvice): string {
  const named = (names: string[]): string =>
    names.slice(0, MAX_NAMED).join(", ") +
    (names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "");
  return [
    isAdvised &&
      "This catalog is large enough to gain from search: mark the rarely used tools @defer, and pass `search: true`.",
    confusable.length > 0 &&
      `Easily confused, so say in each description when to use it: ${named(confusable.map((pair) => pair.join(" / ")))}.`,
    unfindable.length > 0 &&
      `Not found by a search for their own description: ${named(unfindable)}.`,
  ]
    .filter(Boolean)
    .join("\n");
}
