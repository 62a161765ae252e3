import { stemOf } from "./words.js";

/** A term, and what a match of it is worth where the word's own stem is 1. */
export type Match = [term: string, worth: number];

const SIMILAR_WORTH = 0.7;
const CONTAINED_WORTH = 0.5;
const SYNONYM_WORTH = 0.5;

/** The verbs that APIs use for the same few operations. */
const SYNONYMS = [
  "create add make new",
  "get fetch retrieve read show",
  "find search lookup",
  "update edit change modify",
  "delete remove erase",
];

/** Finds stems that are kin of one: misspelt, joined or inflected in any language, or a synonym. */
export function similarStems(
  terms: Iterable<string>,
): (stem: string) => Match[] {
  const byGroup = new Map<string, string[]>();
  for (const term of terms) {
    for (const group of letterGroupsOf(term)) {
      const holders = byGroup.get(group);
      if (holders) holders.push(term);
      else byGroup.set(group, [term]);
    }
  }
  const synonyms = SYNONYMS.map((verbs) => verbs.split(" ").map(stemOf));
  return (stem) => {
    const shared = new Map<string, number>();
    for (const group of letterGroupsOf(stem)) {
      for (const term of byGroup.get(group) ?? []) {
        shared.set(term, (shared.get(term) ?? 0) + 1);
      }
    }
    const matches = (synonyms.find((verbs) => verbs.includes(stem)) ?? []).map(
      (verb): Match => [verb, SYNONYM_WORTH],
    );
    shared.forEach((count, term) => {
      if (count < 2 || term === stem) return;
      const overlap = (2 * count) / (stem.length + term.length);
      const [short, long] =
        term.length < stem.length ? [term, stem] : [stem, term];
      if (overlap >= 0.5) matches.push([term, overlap * SIMILAR_WORTH]);
      else if (short.length >= 4 && long.includes(short)) {
        matches.push([term, CONTAINED_WORTH]);
      }
    });
    return matches;
  };
}

/** Each run of three letters, the word's edges counting as letters. */
function letterGroupsOf(term: string): string[] {
  const groups: string[] = [];
  if (term.length < 3 || /^[\d=]/.test(term)) return groups;
  const padded = `^${term}$`;
  for (let at = 0; at < term.length; at++) {
    const group = padded.slice(at, at + 3);
    if (!groups.includes(group)) groups.push(group);
  }
  return groups;
}
