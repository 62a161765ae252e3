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

/** The candidate that `word` is most likely a slip for, if any is close. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
): string | undefined {
  if (word.length > 128) return undefined;
  const target = bare(word);
  let best: string | undefined;
  // One letter is no slip for another.
  const allowed = target.length < 2 ? 0 : Math.max(1, target.length / 3);
  let bound = Math.floor(allowed) + 1;
  for (const candidate of candidates) {
    const other = bare(candidate);
    if (Math.abs(other.length - target.length) >= bound) continue;
    const edits = distance(target, other);
    if (edits < bound) [best, bound] = [candidate, edits];
  }
  return best;
}
