import type { CacheTtl } from "./selection.js";

const MAX_MARKS = 4;

/** The request's own marks. A section that cannot take one has no list. */
export interface OwnMarks {
  tools: CacheTtl[] | undefined;
  system: CacheTtl[] | undefined;
  earlierMessages: CacheTtl[];
  lastMessage: CacheTtl[] | undefined;
}

type Section = "tools" | "system" | "lastMessage";

/**
 * The mark to add at the end of each section that has none. A request takes
 * four, and a longer lifetime may not follow a shorter one.
 */
export function cacheMarks(
  wanted: CacheTtl | undefined,
  own: OwnMarks,
): Record<Section, CacheTtl | undefined> {
  const sections = [
    own.tools,
    own.system,
    own.earlierMessages,
    own.lastMessage,
  ];
  let marksLeft = MAX_MARKS - sections.flatMap((marks) => marks ?? []).length;
  const mark = (at: number) => {
    if (!wanted || sections[at]?.length !== 0 || marksLeft-- <= 0) return;
    if (sections.slice(at).flat().includes("1h")) return "1h";
    return sections.slice(0, at).flat().includes("5m") ? "5m" : wanted;
  };
  // In order of worth: each of the first two covers the tools as well.
  return { system: mark(1), lastMessage: mark(3), tools: mark(0) };
}
