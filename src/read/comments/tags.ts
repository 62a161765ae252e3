import { CONSTRAINT_NAMES } from "../../model/constraints.js";
import { TOOL_FLAGS } from "../../model/tool.js";
import { nearMiss } from "../../support/spelling.js";

/** The tags that keep something from the model. */
export const GUARD_TAGS = ["hidden", "context", "approval", "callId"];

export const VALUE_TAGS = [
  ...CONSTRAINT_NAMES,
  "default",
  "hidden",
  "context",
  "callId",
];
const TOOL_TAGS = [
  ...TOOL_FLAGS,
  ..."tool param returns label group timeout deprecated example requireAny".split(
    " ",
  ),
];

/** Our tags, by what the comment belongs to. */
export const KNOWN = {
  value: [...VALUE_TAGS, "answer"],
  tool: [...TOOL_TAGS, ...VALUE_TAGS],
};

export type Owner = keyof typeof KNOWN;

const SYNONYMS = new Map([
  ["return", "returns"],
  ["arg", "param"],
  ["defaultValue", "default"],
]);

/** Other tools' names for our tags, which no edit distance would catch. */
const FALSE_FRIENDS = new Map([
  ["min", "minimum"],
  ["max", "maximum"],
  ["int", "integer"],
  ["regex", "pattern"],
  ["unique", "uniqueItems"],
  ["hide", "hidden"],
  ["ctx", "context"],
]);

/** Such as `@confirm`, `@needsApproval` and `@approval-required`. */
const MEANS_APPROVAL =
  /^((needs?|requires?)[-_]?)?(approv(e|al)|confirm(ation)?)([-_]?(needed|required))?$/i;

/** Tags of JSDoc and TSDoc that mean nothing to us. */
const FOREIGN = new Set(
  "alpha author beta category constructor deprecated description example experimental ignore inheritDoc inheritdoc internal label group license override param private privateRemarks prop property protected public readonly remarks returns see since summary template throws todo type typedef typeParam version".split(
    " ",
  ),
);

/** Tags whose text may run on over further lines. */
export const SPACIOUS = new Set(["param", "returns", "deprecated", "example"]);

/** A word, with any punctuation that joins it to its value or to the next tag. */
const TAG = /`[^`]*`|(?<=^|\s)@([A-Za-z][\w-]*)([:,.;]?(?=\s|$)|=|(?=\())/g;

export interface FoundTag {
  start: number;
  end: number;
  name: string;
  meant: string | undefined;
}

/**
 * Tells a line's tags from the `@words` of its prose. `open` is the tag whose
 * text runs on into the line.
 */
export function findTags(
  line: string,
  owner: Owner,
  open: string | undefined,
  isMidSentence: boolean,
): FoundTag[] {
  const tags: FoundTag[] = [];
  if (!line.includes("@")) return tags;
  for (const match of line.matchAll(TAG)) {
    const { 0: written, 1: word, 2: mark, index: start } = match;
    if (!word) continue;
    const name = SYNONYMS.get(word) ?? word;
    const end = start + written.length;
    const [before, after] = [line.slice(0, start).trim(), line.slice(end)];
    const isOurs = KNOWN[owner].includes(name);
    const isForeign = !isOurs && FOREIGN.has(name);
    const meant = isOurs || isForeign ? undefined : misspelt(name, owner);
    const isPlain = !mark && after[0] !== "(" && !/[^a-z]/i.test(word);
    const previous = tags.at(-1)?.name;
    const startsAfresh =
      /[.!?]$|@param +\S+( +-)?$/.test(before) ||
      (!!previous && !takesFreeText(previous));
    const isInSentence = /^( +[^@\s]+){2}/.test(after) && !startsAfresh;
    let isTag: boolean;
    if (!before)
      isTag = isOurs || !!meant || (isPlain && (isForeign || !isMidSentence));
    // A tool's example may hold anything.
    else if (owner === "tool" && (previous ?? open) === "example")
      isTag = false;
    else if (isOurs)
      isTag =
        (isPlain ? !isInSentence : startsAfresh) ||
        (isPlain && !!previous && takesFreeText(name)) ||
        (isPlain ? /^ +[-\d"'[{^]/ : /^[ (]?-?\d/).test(after);
    // A sample value in a property's sentence is worth showing to the model.
    else if (isForeign) isTag = isPlain && startsAfresh && name !== "example";
    else
      isTag =
        !!meant &&
        !isInSentence &&
        (!!previous || startsAfresh || /^ +-?\d/.test(after));
    if (isTag) tags.push({ start, end, name, meant });
  }
  return tags;
}

function takesFreeText(name: string): boolean {
  return SPACIOUS.has(name) || /^(label|pattern|requireAny)$/.test(name);
}

function misspelt(word: string, owner: Owner): string | undefined {
  const friend = MEANS_APPROVAL.test(word)
    ? "approval"
    : FALSE_FRIENDS.get(word);
  if (friend && KNOWN[owner].includes(friend)) return friend;
  const tolerance = word.length >= 8 ? 2 : word.length >= 5 ? 1 : 0;
  return nearMiss(word, KNOWN[owner], tolerance);
}
