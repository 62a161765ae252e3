import { ts } from "ts-morph";
import { MAY_HOLD_ANSWERS, MAY_HOLD_TOOLS } from "../../support/outline.js";
import {
  docRange,
  parseDoc,
  type Doc,
  type Tag,
} from "../comments/doc-comment.js";
import {
  isCommentedOut,
  isInDoc,
  lineBefore,
  opensLine,
} from "../comments/comment-place.js";
import type { ReadContext } from "../read-context.js";

/** A declaration whose doc comment says `@tool`, or `@answer`. */
export interface ToolDeclaration {
  node: ts.Node;
  doc: Doc;
  tag: Tag;
}

const DECLARATION_TAGS = {
  tool: { pattern: MAY_HOLD_TOOLS, owner: "tool", subject: "function" },
  answer: { pattern: MAY_HOLD_ANSWERS, owner: "value", subject: "type" },
} as const;

type DeclarationTag = keyof typeof DECLARATION_TAGS;

/** Finds the declarations with a tag, and reports each of its mentions that marks none. */
export function marksIn(
  readContext: ReadContext,
  path: string,
  tagName: DeclarationTag,
): ToolDeclaration[] {
  const file = readContext.program.getSourceFile(path)!;
  readContext.touched.add(file);
  const { text } = file;
  const offsets = Array.from(
    text.matchAll(new RegExp(DECLARATION_TAGS[tagName].pattern, "gi")),
    ({ index }) => index,
  );
  const marks: ToolDeclaration[] = [];
  let next = 0;

  /** Handles the occurrences before `end`, which are all in comments. */
  const passComments = (end: number, owner?: ts.Node): void => {
    if (!(offsets[next]! < end)) return;
    const range = owner && docRange(owner, text);
    const doc = range && parseDoc(text, range, DECLARATION_TAGS[tagName].owner);
    const tags = doc?.tags.filter(({ name }) => name === tagName) ?? [];
    if (tags[0]) marks.push({ node: owner!, doc: doc!, tag: tags[0] });
    for (; offsets[next]! < end; next++)
      if (offsets[next] !== tags[0]?.offset)
        reportStray(
          readContext,
          file,
          offsets[next]!,
          tagName,
          tags.length > 0,
        );
  };
  const visit = (node: ts.Node): void => {
    passComments(node.pos);
    if (!(offsets[next]! < node.end)) return;
    if (!ts.isJsxText(node)) passComments(node.getStart(file), node);
    if (ts.isToken(node)) while (offsets[next]! < node.end) next++;
    else if (offsets[next]! < node.end) ts.forEachChild(node, visit);
    passComments(node.end);
  };
  ts.forEachChild(file, visit);
  return marks;
}

function reportStray(
  readContext: ReadContext,
  file: ts.SourceFile,
  offset: number,
  tagName: DeclarationTag,
  isBesideMark: boolean,
): void {
  const { text } = file;
  const before = lineBefore(text, offset);
  const [, word, rest] = /^(@\w+)(.*)/.exec(text.slice(offset, offset + 200))!;
  const endsSentence =
    /[.!?]\s+$/.test(before) && /^\s*[\w-]*\s*(\*\/|@|$)/.test(rest!);
  // Anything else is prose about the tag, or code that was commented out.
  if ((!opensLine(before) && !endsSentence) || isCommentedOut(before)) return;

  const at = readContext.positionOf(file, offset);
  const inDocComment = isInDoc(text, offset);
  const { subject } = DECLARATION_TAGS[tagName];
  if (word !== `@${tagName}`) {
    if (inDocComment && !isBesideMark)
      readContext.error(
        at,
        `There is no tag ${word}.`,
        `Did you mean @${tagName}?`,
      );
  } else if (!inDocComment)
    readContext.error(
      at,
      `@${tagName} has no effect outside a doc comment.`,
      `Write the comment as /** … @${tagName} */.`,
    );
  else if (isBesideMark)
    readContext.error(
      at,
      `This ${subject} is marked @${tagName} twice.`,
      "Keep one of the tags.",
    );
  else
    readContext.error(
      at,
      `This @${tagName} comment belongs to no ${subject}.`,
      `Put it right above the ${subject}, as its only doc comment.`,
    );
}
