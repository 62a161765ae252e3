import { closest, distance } from "fastest-levenshtein";

/** The candidate within `tolerance` edits of `word`, letter case aside. */
export function nearMiss(
  word: string,
  candidates: readonly string[],
  tolerance = Math.max(2, word.length / 3),
): string | undefined {
  if (candidates.length === 0) return undefined;
  const lowered = candidates.map((candidate) => candidate.toLowerCase());
  const best = closest(word.toLowerCase(), lowered);
  const isClose = distance(word.toLowerCase(), best) <= tolerance;
  return isClose ? candidates[lowered.indexOf(best)] : undefined;
}

/** A sentence that points from a wrong word to the right ones. */
export function suggest(word: string, candidates: readonly string[]): string {
  const meant = nearMiss(word, candidates);
  if (meant) return `Did you mean "${meant}"?`;
  return `Choose from: ${candidates.join(", ") || "(none)"}.`;
}
