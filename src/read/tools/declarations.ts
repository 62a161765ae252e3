import { ts } from "ts-morph";
import { MAY_HOLD_TOOLS } from "../../support/outline.js";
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

/** A declaration whose doc comment says `@tool`. */
export interface ToolDeclaration {
  node: ts.Node;
  doc: Doc;
  tag: Tag;
}

/** Finds the files' marks, and reports each `@tool` that is not one. */
export function marksIn(
  reading: ReadContext,
  paths: string[],
): ToolDeclaration[] {
  return paths.flatMap((path) =>
    findMarks(reading, reading.program.getSourceFile(path)!),
  );
}

function findMarks(
  reading: ReadContext,
  file: ts.SourceFile,
): ToolDeclaration[] {
  reading.touched.add(file);
  const { text } = file;
  const offsets = Array.from(
    text.matchAll(new RegExp(MAY_HOLD_TOOLS, "gi")),
    ({ index }) => index,
  );
  const marks: ToolDeclaration[] = [];
  let next = 0;

  /** Handles the occurrences before `end`, which are all in comments. */
  const passComments = (end: number, owner?: ts.Node): void => {
    if (!(offsets[next]! < end)) return;
    const range = owner && docRange(owner, text);
    const doc = range && parseDoc(text, range, "tool");
    const tags = doc?.tags.filter(({ name }) => name === "tool") ?? [];
    if (tags[0]) marks.push({ node: owner!, doc: doc!, tag: tags[0] });
    for (; offsets[next]! < end; next++)
      if (offsets[next] !== tags[0]?.offset)
        reportStray(reading, file, offsets[next]!, tags.length > 0);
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
  reading: ReadContext,
  file: ts.SourceFile,
  offset: number,
  isBesideMark: boolean,
): void {
  const { text } = file;
  const before = lineBefore(text, offset);
  const [, word, rest] = /^(@\w+)(.*)/.exec(text.slice(offset, offset + 200))!;
  const endsSentence =
    /[.!?]\s+$/.test(before) && /^\s*[\w-]*\s*(\*\/|@|$)/.test(rest!);
  // Anything else is prose about the tag, or code that was commented out.
  if ((!opensLine(before) && !endsSentence) || isCommentedOut(before)) return;

  const at = reading.positionOf(file, offset);
  const inDocComment = isInDoc(text, offset);
  if (word !== "@tool") {
    if (inDocComment && !isBesideMark)
      reading.error(at, `There is no tag ${word}.`, "Did you mean @tool?");
  } else if (!inDocComment)
    reading.error(
      at,
      "@tool has no effect outside a doc comment.",
      "Write the comment as /** … @tool */.",
    );
  else if (isBesideMark)
    reading.error(
      at,
      "This function is marked @tool twice.",
      "Keep one of the tags.",
    );
  else
    reading.error(
      at,
      "This @tool comment belongs to no function.",
      "Put it right above the function, as its only doc comment.",
    );
}
