import { ts } from "ts-morph";
import {
  findTags,
  KNOWN,
  SPACIOUS,
  type FoundTag,
  type Owner,
} from "./tags.js";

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

/** Tags whose text is more of the description. */
const PROSE = new Set(["description", "summary", "remarks"]);

/** A line that opens or closes a block of code. */
const FENCE = /^[^`]*```[\w -]*$|^\s*~~~[\w -]*$/;

export function opensDoc(text: string, offset: number): boolean {
  return text.startsWith("/**", offset);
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
  // Behind the first line of a parameter list, it could be about either.
  const sharesLine = () =>
    !text.slice(node.pos, node.getStart()).includes("\n");
  if (end > node.end && ts.isParameter(node) && sharesLine()) return undefined;
  ts.forEachTrailingCommentRange(text, end, keep);
  return found && endsLine(text, found) ? found : undefined;
}

/** The description of each member of a union, which stands before or after its bar. */
export function memberDocs({
  types,
  pos,
  end,
}: ts.UnionTypeNode): (string | undefined)[] {
  const { text } = types[0]!.getSourceFile();
  if (!text.slice(pos, end).includes("/*")) return [];
  return types.map((member, i) => {
    const bar = i === 0 ? pos : types[i - 1]!.end;
    const range =
      docRange(member, text) ??
      ts
        .getLeadingCommentRanges(text, bar)
        ?.findLast((each) => opensDoc(text, each.pos));
    return (range && parseDoc(text, range, "value").description) || undefined;
  });
}

const COMMENT_NEXT = /,?\s*[/#]/y;

function isCommentNext(text: string, offset: number): boolean {
  COMMENT_NEXT.lastIndex = offset;
  return COMMENT_NEXT.test(text);
}

function endsLine(text: string, { end }: ts.TextRange): boolean {
  return /^[ \t]*[\r\n]/.test(text.slice(end, end + 80));
}

export function parseDoc(text: string, range: ts.TextRange, owner: Owner): Doc {
  const whole = text.slice(range.pos + 3, range.end - 2);
  // The commonest comment is one line of prose.
  if (!/[@*\n]/.test(whole)) return { description: prose(whole), tags: [] };
  const doc: Doc = { description: "", tags: [] };
  let open: Tag | undefined;
  let isFenced = false;
  let isMidSentence = false;
  let offset = range.pos + 3;
  let last = range.end - 2;
  // A banner has further stars at either end.
  while (text[offset] === "*" && /[*\s]/.test(text[offset + 1]!)) offset++;
  if (
    text[last - 1] === "*" &&
    /\s\*+$/.test(text.slice(Math.max(offset, last - 80), last))
  )
    while (text[last - 1] === "*") last--;

  for (const source of text.slice(offset, last).split("\n")) {
    const margin = /^\s*\*(?!\S*\*) ?|^\s*/.exec(source)![0].length;
    const line = source.slice(margin).trimEnd();
    const tags: FoundTag[] = isFenced
      ? []
      : findTags(line, owner, open?.name, isMidSentence);
    if (FENCE.test(line)) isFenced = !isFenced;

    const lead = line.slice(0, tags[0]?.start).trimEnd();
    if (lead || tags.length === 0) {
      if (open) open.more += `\n${lead}`;
      else doc.description += `\n${lead}`;
    }
    for (let i = 0; i < tags.length; i++) {
      const { start, end, name, meant } = tags[i]!;
      let value = line.slice(end, tags[i + 1]?.start).trim();
      if (line[end] === "(") value = value.replace(/^\((.*)\)/, "$1");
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
      if (SPACIOUS.has(name) || !KNOWN[owner].includes(name)) open = tag;
    }
    const endsInProse = tags.length === 0 || SPACIOUS.has(open?.name ?? "");
    isMidSentence = endsInProse && /[^.!?:;)`"\s]/.test(line.slice(-1));
    offset += source.length + 1;
  }
  doc.description = prose(doc.description);
  return doc;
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
