import type { CacheTtl } from "./selection.js";

const MAX_MARKS = 4;

/**
 * The marks to add after the tools and the system prompt, given the request's
 * own in each section (no list where a section is empty). A request takes four,
 * and a longer lifetime may not follow a shorter one.
 */
export function cacheMarks(
  wanted: CacheTtl | undefined,
  tools: CacheTtl[] | undefined,
  system: CacheTtl[] | undefined,
  later: CacheTtl[],
): { tools: CacheTtl | undefined; system: CacheTtl | undefined } {
  const afterTools = [...(system ?? []), ...later];
  let room = MAX_MARKS - afterTools.length - (tools?.length ?? 0);
  const mark = (own: CacheTtl[] | undefined, after: CacheTtl[]) => {
    if (!wanted || own?.length !== 0 || room-- <= 0) return undefined;
    if (after.includes("1h")) return "1h";
    return tools?.includes("5m") ? "5m" : wanted;
  };
  // The system prompt's mark covers the tools too, so it gets the last place.
  return { system: mark(system, later), tools: mark(tools, afterTools) };
}
