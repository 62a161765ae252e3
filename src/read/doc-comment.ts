import { ts } from "ts-morph";
import { CONSTRAINT_NAMES } from "../model/constraints.js";
import { TOOL_FLAGS } from "../model/tool.js";
import { nearMiss } from "../spelling.js";

// The compiler's own JSDoc reading misses comments on the same line as an
// inline property, and cuts text at any ` @word`.

export interface Tag {
  name: string;
  /** What follows the tag on its own line. */
  value: string;
  /** The lines after that, up to the next tag. */
  more: string;
  /** The offset of the `@` in the file. */
  offset: number;
  /** For a misspelt tag, the one that was meant. */
  meant?: string;
}

export interface Doc {
  description: string;
  tags: Tag[];
}

export const VALUE_TAGS = [...CONSTRAINT_NAMES, "default", "hidden", "context"];
const TOOL_TAGS = [
  ...TOOL_FLAGS,
  ..."tool param returns label group timeout deprecated example".split(" "),
];

/** Our tags, by what the comment belongs to. */
const KNOWN = {
  value: VALUE_TAGS,
  tool: [...TOOL_TAGS, ...VALUE_TAGS],
};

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
]);

/** Tags of JSDoc and TSDoc that mean nothing to us. */
const FOREIGN = new Set(
  "alpha author beta category constructor deprecated description example experimental ignore inheritDoc inheritdoc internal label group license override param private privateRemarks prop property protected public readonly remarks returns see since summary template throws todo type typedef typeParam version".split(
    " ",
  ),
);

/** Tags whose text is more of the description. */
const PROSE = new Set(["description", "summary", "remarks"]);
/** Tags whose text may run on over further lines. */
const SPACIOUS = new Set(["param", "returns", "deprecated", "example"]);

const TAG = /`[^`]*`|(?<=^|\s)@([A-Za-z]+)(?=\s|$)/g;

const DISGUISED_OPENING = "/*\0";

/** A line with an odd number of backticks that is no line of a doc comment. */
const OPENS_TEMPLATE =
  /^(?![ \t]*(?:\*|\/\*\*))[^`\n]*(?:`[^`\n]*`[^`\n]*)*`[^`\n]*$/m;

/**
 * Makes doc comments look like plain ones to the compiler, which would spend a
 * quarter of its time parsing them. Offsets stay the same. A file is left alone
 * if what looks like a comment might be inside a template literal.
 */
export function disguiseDocs(text: string): string {
  if (text.includes("`") && OPENS_TEMPLATE.test(text)) return text;
  return text.replace(/^([ \t]*)\/\*\*(?=\s)/gm, `$1${DISGUISED_OPENING}`);
}

export function opensDoc(text: string, offset: number): boolean {
  return (
    text.startsWith("/**", offset) || text.startsWith(DISGUISED_OPENING, offset)
  );
}

/** Where the doc comment of a declaration is, if it has one. */
export function docRange(
  node: ts.Node,
  text: string,
): ts.TextRange | undefined {
  const isMember =
    ts.isPropertySignature(node) ||
    ts.isParameter(node) ||
    ts.isEnumMember(node);
  if (
    !isCommentNext(text, node.pos) &&
    !(isMember && isCommentNext(text, node.end))
  )
    return undefined;
  let found: ts.TextRange | undefined;
  const keep = (pos: number, end: number): void => {
    if (opensDoc(text, pos) && end - pos > 4) found = { pos, end };
  };
  ts.forEachTrailingCommentRange(text, node.pos, keep);
  if (found && /[,;]/.test(text.charAt(node.pos - 1)) && endsLine(text, found))
    found = undefined;
  ts.forEachLeadingCommentRange(text, node.pos, keep);
  if (found || !isMember) return found;
  // A comment that ends a member's line describes that member, not the next.
  const end = text[node.end] === "," ? node.end + 1 : node.end;
  ts.forEachTrailingCommentRange(text, end, keep);
  return found && endsLine(text, found) ? found : undefined;
}

const COMMENT_NEXT = /,?\s*[/#]/y;

function isCommentNext(text: string, offset: number): boolean {
  COMMENT_NEXT.lastIndex = offset;
  return COMMENT_NEXT.test(text);
}

function endsLine(text: string, { end }: ts.TextRange): boolean {
  return /^[ \t]*[\r\n]/.test(text.slice(end, end + 80));
}

export function parseDoc(
  text: string,
  range: ts.TextRange,
  owner: keyof typeof KNOWN,
): Doc {
  const known = KNOWN[owner];
  const doc: Doc = { description: "", tags: [] };
  let open: Tag | undefined;
  let isFenced = false;
  let isMidSentence = false;
  let offset = range.pos + 3;

  for (const source of text.slice(offset, range.end - 2).split("\n")) {
    const margin = /^\s*\*(?!\S*\*) ?|^\s*/.exec(source)![0].length;
    const line = source.slice(margin).trimEnd();
    const tags: FoundTag[] = isFenced
      ? []
      : findTags(line, known, isMidSentence);
    if (/^\s*```[^`]*$/.test(line)) isFenced = !isFenced;

    const lead = line.slice(0, tags[0]?.start).trimEnd();
    if (lead || tags.length === 0) {
      if (open) open.more += `\n${lead}`;
      else doc.description += `\n${lead}`;
    }
    for (const [i, { start, end, name, meant }] of tags.entries()) {
      const value = line.slice(end, tags[i + 1]?.start).trim();
      open = undefined;
      if (PROSE.has(name)) {
        doc.description += `\n${value}`;
        continue;
      }
      const tag = {
        name,
        value,
        more: "",
        offset: offset + margin + start,
        meant,
      };
      doc.tags.push(tag);
      if (SPACIOUS.has(name) || !known.includes(name)) open = tag;
    }
    const endsInProse = tags.length === 0 || SPACIOUS.has(open?.name ?? "");
    isMidSentence = endsInProse && /[^.!?:;)`"\s]/.test(line.slice(-1));
    offset += source.length + 1;
  }
  doc.description = prose(doc.description);
  return doc;
}

interface FoundTag {
  start: number;
  end: number;
  name: string;
  meant: string | undefined;
}

function findTags(
  line: string,
  known: string[],
  isMidSentence: boolean,
): FoundTag[] {
  const tags: FoundTag[] = [];
  if (!line.includes("@")) return tags;
  for (const { 0: written, 1: word, index: start } of line.matchAll(TAG)) {
    if (!word) continue;
    const name = SYNONYMS.get(word) ?? word;
    const end = start + written.length;
    const [before, after] = [line.slice(0, start).trim(), line.slice(end)];
    const isOurs = known.includes(name);
    const meant =
      isOurs || FOREIGN.has(name) ? undefined : misspelt(name, known);
    const isInSentence =
      /^( +[^@\s]+){2}/.test(after) && !/[.!?]$/.test(before);
    let isTag: boolean;
    if (!before)
      isTag = isOurs || FOREIGN.has(name) || !!meant || !isMidSentence;
    // An example's own text may hold anything.
    else if (tags.at(-1)?.name === "example") isTag = false;
    else if (isOurs) isTag = !isInSentence || takesWords(name, after, tags);
    else
      isTag =
        !!meant &&
        !isInSentence &&
        (tags.length > 0 || /^ +-?\d/.test(after) || /[.!?]$/.test(before));
    if (isTag) tags.push({ start, end, name, meant });
  }
  return tags;
}

/** Whether a known tag amid other words is a tag all the same. */
function takesWords(name: string, after: string, earlier: FoundTag[]): boolean {
  const isFreeText =
    SPACIOUS.has(name) || name === "label" || name === "pattern";
  return (isFreeText && earlier.length > 0) || /^ +[-\d"'[{^]/.test(after);
}

function misspelt(word: string, known: string[]): string | undefined {
  const tolerance = word.length >= 8 ? 2 : word.length >= 5 ? 1 : 0;
  return FALSE_FRIENDS.get(word) ?? nearMiss(word, known, tolerance);
}

/** Undoes the escapes that a comment needs for `@` and for its own end. */
export function unescape(text: string): string {
  return text.replaceAll("\\@", "@").replaceAll("*\\/", "*/");
}

/** Comment text as the model should read it. */
export function prose(text: string): string {
  if (!/[@\\]|\n{3}/.test(text)) return text.trim();
  const linked = text.replace(
    /\{@link(?:code|plain)?\s+([^\s|}]+)[\s|]*([^}]*)\}/g,
    (_, target: string, label: string) =>
      label && target.includes("://")
        ? `${label} (${target})`
        : label || target,
  );
  return unescape(linked)
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

/** A tag's whole text, as prose. */
export function proseOf({ value, more }: Tag): string {
  return prose(value + more);
}
