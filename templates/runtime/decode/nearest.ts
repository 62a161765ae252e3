/** How many pairs of letters one search may compare. */
const MAX_COMPARISONS = 150_000;

const bare = (word: string): string =>
  word.toLowerCase().replace(/[\s_-]/g, "");

/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
): string | undefined {
  if (word.length > 128) return undefined;
  const a = bare(word);
  let best: string | undefined;
  // One letter is no misspelling of another.
  const most = Math.floor(a.length < 2 ? 0 : Math.max(1, a.length / 3));
  let bound = 0;
  let comparisons = 0;
  let older: number[] = [];
  let last: number[] = [];
  let row: number[] = [];

  /** The edits from `a` to `b`, up to `bound`. Swapping neighbours is one. */
  const distance = (b: string): number => {
    let start = 0;
    while (start < a.length && a[start] === b[start]) start++;
    for (let j = 0; j <= b.length - start; j++) last[j] = j;
    for (let i = start; i < a.length; i++) {
      let least = (row[0] = i - start + 1);
      for (let at = start, j = 1; at < b.length; at++, j++) {
        const replace = last[j - 1]! + (a[i] === b[at] ? 0 : 1);
        const isSwap = i > start && j > 1 && a[i] === b[at - 1];
        const swap = isSwap && a[i - 1] === b[at] ? older[j - 2]! + 1 : replace;
        row[j] = Math.min(last[j]! + 1, row[j - 1]! + 1, replace, swap);
        least = Math.min(least, row[j]!);
      }
      comparisons += b.length - start;
      if (least >= bound) return bound;
      const spare = older;
      older = last;
      last = row;
      row = spare;
    }
    return last[b.length - start]!;
  };

  // One edit is quickly ruled out, so it is looked for first, in the whole list.
  const words = [...candidates];
  const bareWords: string[] = [];
  for (const allowed of most > 1 ? [1, most] : [most]) {
    bound = allowed + 1;
    for (let i = 0; i < words.length && bound > 0; i++) {
      if ((comparisons += 4) > MAX_COMPARISONS) return best;
      const b = (bareWords[i] ??= bare(words[i]!));
      if (Math.abs(b.length - a.length) >= bound) continue;
      const edits = distance(b);
      if (edits < bound) [best, bound] = [words[i], edits];
    }
    if (best !== undefined) break;
  }
  return best;
}
