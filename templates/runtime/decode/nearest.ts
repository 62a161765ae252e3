/** How many pairs of letters one search may compare. */
const MAX_COMPARISONS = 30_000;

const bare = (word: string): string =>
  word.toLowerCase().replace(/[\s_-]/g, "");

/** Edits between two words, where swapping neighbours counts as one. */
function distance(a: string, b: string): number {
  let older: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const replace = last[j - 1]! + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const swap = swapped && i > 1 && j > 1 ? older[j - 2]! + 1 : replace;
      row[j] = Math.min(last[j]! + 1, row[j - 1]! + 1, replace, swap);
    }
    [older, last] = [last, row];
  }
  return last[b.length]!;
}

/** Counts the letters that only one word has, which takes at least as many edits. */
function leastDistance(a: string, b: string, counts: Uint8Array): number {
  counts.fill(0);
  for (let i = 0; i < a.length; i++) counts[a.charCodeAt(i) & 127]!++;
  let shared = 0;
  for (let i = 0; i < b.length; i++) {
    const letter = b.charCodeAt(i) & 127;
    if (counts[letter] === 0) continue;
    counts[letter]!--;
    shared++;
  }
  return Math.max(a.length, b.length) - shared;
}

/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
): string | undefined {
  if (word.length > 128) return undefined;
  const target = bare(word);
  // One letter is no misspelling of another.
  const allowed = target.length < 2 ? 0 : Math.max(1, target.length / 3);
  let bound = Math.floor(allowed) + 1;
  const counts = new Uint8Array(128);
  const close: { candidate: string; other: string; least: number }[] = [];
  for (const candidate of candidates) {
    const other = bare(candidate);
    if (Math.abs(other.length - target.length) >= bound) continue;
    const least = leastDistance(target, other, counts);
    if (least < bound) close.push({ candidate, other, least });
  }

  let best: string | undefined;
  let comparisons = 0;
  close.sort((a, b) => a.least - b.least);
  for (const { candidate, other, least } of close) {
    if (least >= bound || comparisons > MAX_COMPARISONS) break;
    comparisons += target.length * other.length;
    const edits = distance(target, other);
    if (edits < bound) [best, bound] = [candidate, edits];
  }
  return best;
}
