import { similarStems, type Match } from "./similar-stems.js";
import type { Counts, WordIndex } from "./word-index.js";
import { formKey, stemOf, wordsOf } from "./words.js";

// BM25 over weighted fields: https://en.wikipedia.org/wiki/Okapi_BM25
const SATURATION = 1.5;
const LENGTH_PENALTY = 0.4;

/** What a word of the query is worth, where its first match by stem is 1. */
const WORTH = { sameForm: 0.3, number: 0.5, repeat: 0.4 };

/** How much of an intent's weight is gone once its best tool is in the list. */
const SATISFIED = 0.3;

/** These bound the work of one search. */
const MAX_QUERY_LENGTH = 2000;
const MAX_INTENTS = 6;

/** Where one request may end and another begin. */
const BETWEEN_INTENTS = /[.?!;](?:\s|$)|[\n。？！；]|\b(?:then|also)\b/i;

/** Gives the places in the catalog of the best tools for a query, best first. */
export type Ranker = (
  query: string,
  limit: number,
  isEligible: (place: number) => boolean,
) => number[];

export function createRanker({ sizes, terms }: WordIndex): Ranker {
  const size = sizes.length;
  const usual = sizes.reduce((sum, each) => sum + each, 0) / size;
  const damping = sizes.map(
    (each) =>
      SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * each) / usual),
  );
  const similarTo = similarStems(terms.keys());
  const ofWord = new Float64Array(size);

  function countsOf(term: string): Counts {
    const stored = terms.get(term) ?? [];
    if (typeof stored !== "string") return stored;
    const counts = JSON.parse(`[${stored}]`) as Counts;
    terms.set(term, counts);
    return counts;
  }

  /** Each tool scores for the best of `term` and its kin. */
  function addWord(
    scores: Float64Array,
    weight: number,
    term: string,
    kin: Match[] = [],
  ): void {
    const holders = countsOf(term).length / 2;
    for (const [each, worth] of [[term, 1] as Match, ...kin]) {
      const counts = countsOf(each);
      // A rare spelling of a common word is no more telling than the word.
      const spread = Math.max(counts.length / 2, holders);
      const most = weight * worth * Math.log((size + 1) / (spread + 0.5));
      for (let at = 0; at < counts.length; at += 2) {
        const tool = counts[at]!;
        const count = counts[at + 1]!;
        const gain = (most * count) / (count + damping[tool]!) - ofWord[tool]!;
        if (gain <= 0) continue;
        ofWord[tool]! += gain;
        scores[tool]! += gain;
      }
    }
    ofWord.fill(0);
  }

  return (query, limit, isEligible) => {
    const seen = new Set<string>();
    const intents: Float64Array[] = [];
    const parts = query.slice(0, MAX_QUERY_LENGTH).split(BETWEEN_INTENTS);
    for (const words of parts.map(wordsOf).filter(({ length }) => length > 0)) {
      if (intents.length < MAX_INTENTS) intents.push(new Float64Array(size));
      const scores = intents[intents.length - 1]!;
      for (const word of new Set(words)) {
        const stem = stemOf(word);
        const weight =
          (seen.has(stem) ? WORTH.repeat : 1) *
          (/^\d/.test(stem) ? WORTH.number : 1);
        seen.add(stem);
        addWord(scores, weight, stem, similarTo(stem));
        if (stem !== word)
          addWord(scores, weight * WORTH.sameForm, formKey(word));
      }
    }
    return pick(intents, limit, isEligible);
  };
}

/**
 * Takes the best tool, again and again. An intent that a pick serves then weighs
 * less, so that one part of a query cannot fill the list. Ties go to the earlier tool.
 */
function pick(
  intents: Float64Array[],
  limit: number,
  isEligible: (place: number) => boolean,
): number[] {
  const total = new Float64Array(intents[0]?.length ?? 0);
  const weights = intents.map(() => 1);
  const tops = intents.map(
    (scores) => scores[placeOfMost(scores, isEligible)] ?? Infinity,
  );
  const picked = new Set<number>();
  while (picked.size + 1 <= limit) {
    total.fill(0);
    intents.forEach((scores, i) => {
      const weight = weights[i]!;
      for (let tool = 0; tool < total.length; tool++)
        total[tool]! += weight * scores[tool]!;
    });
    const best = placeOfMost(
      total,
      (tool) => !picked.has(tool) && isEligible(tool),
    );
    if (best < 0) break;
    picked.add(best);
    intents.forEach(
      (scores, i) =>
        (weights[i]! *= 1 - (SATISFIED * scores[best]!) / tops[i]!),
    );
  }
  return [...picked];
}

function placeOfMost(
  scores: Float64Array,
  isEligible: (place: number) => boolean,
): number {
  let [best, most] = [-1, 0];
  for (let tool = 0; tool < scores.length; tool++) {
    if (scores[tool]! > most && isEligible(tool)) most = scores[(best = tool)]!;
  }
  return best;
}
