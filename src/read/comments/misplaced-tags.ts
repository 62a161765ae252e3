import { ts } from "ts-morph";
import { CONSTRAINT_NAMES } from "../../model/constraints.js";
import {
  isCommentedOut,
  isInDoc,
  lineBefore,
  opensLine,
} from "./comment-place.js";
import { docRange } from "./doc-comment.js";
import type { ToolDeclaration } from "../tools/declarations.js";
import type { ReadContext } from "../read-context.js";

/** The tags that keep something from the model. */
const GUARDS = ["hidden", "context", "approval"];

const MENTION = new RegExp(
  `(?<![\\w"'\`\\\\])@(${[...GUARDS, ...CONSTRAINT_NAMES].join("|")})(?![\\w/-])`,
  "g",
);

/** Reports each tag that stands on or in a tool's types, where nothing reads it. */
export function reportMisplacedTags(
  reading: ReadContext,
  marks: ToolDeclaration[],
): void {
  const used = new Map<ts.SourceFile, Set<number>>();
  for (const file of reading.touched) used.set(file, new Set());
  reading.docs.forEach(({ tags }, node) => {
    for (const { name, offset } of tags)
      if (name !== "approval") used.get(node.getSourceFile())?.add(offset);
  });
  for (const { node, doc } of marks)
    for (const { offset } of doc.tags)
      used.get(node.getSourceFile())!.add(offset);

  let visited: Set<ts.Node> | undefined;
  for (const [file, offsets] of used)
    for (const { 1: name, index } of file.text.matchAll(MENTION)) {
      const owner = offsets.has(index) ? undefined : ownerOf(file, index);
      if (!owner) continue;
      const holdsTool = ({ node }: ToolDeclaration) =>
        ts.findAncestor(node, (each) => each === owner);
      visited ??= new Set([
        ...reading.visited,
        ...marks.map(({ node }) => node),
      ]);
      if (visited.has(owner) || (name === "approval" && marks.some(holdsTool)))
        report(reading, owner, name!, index);
    }
}

/** The innermost declaration with a comment at an offset, in front of it or inside. */
function ownerOf(file: ts.SourceFile, offset: number): ts.Node | undefined {
  let owner: ts.Node | undefined;
  let node: ts.Node | undefined = file;
  while (node) {
    const isPastComments = offset >= node.getStart(file);
    if (isPastComments && (ts.isToken(node) || ts.isDecorator(node)))
      return undefined;
    const isDeclaration =
      ts.isStatement(node) ||
      ts.isParameter(node) ||
      ts.isEnumMember(node) ||
      ((ts.isTypeElement(node) ||
        ts.isClassElement(node) ||
        ts.isObjectLiteralElement(node)) &&
        !ts.isIndexSignatureDeclaration(node));
    if (isDeclaration || ts.isBlock(node)) owner = node;
    node = ts.forEachChild<ts.Node>(node, (child) =>
      child.pos <= offset && offset < child.end ? child : undefined,
    );
  }
  return owner;
}

function report(
  reading: ReadContext,
  owner: ts.Node,
  name: string,
  offset: number,
): void {
  const { text } = owner.getSourceFile();
  const before = lineBefore(text, offset);
  const comment = text.slice(
    text.lastIndexOf("/*", offset),
    text.indexOf("*/", offset),
  );
  // JavaScript declares a type in a comment, wherever that stands.
  if (
    isCommentedOut(before) ||
    (name === "context" && comment.includes("@typedef"))
  )
    return;
  const at = reading.positionOf(owner, offset);
  const range = docRange(owner, text);
  const isInOwnDoc = !!range && range.pos < offset && offset < range.end;
  const standsAsTag = opensLine(before) || /[.!?]\s+$/.test(before);
  if (standsAsTag && !isInDoc(text, offset))
    reading.error(
      at,
      `@${name} has no effect outside a doc comment.`,
      `Write the comment as /** @${name} */.`,
    );
  else if (standsAsTag && !isInOwnDoc)
    reading.error(
      at,
      `@${name} has no effect here.`,
      "Put it in the one doc comment right before a tool, a parameter, a property or a type alias.",
    );
  else if (GUARDS.includes(name) && isInOwnDoc)
    reading.report({
      severity: "warning",
      message: `@${name} has no effect here.`,
      fix:
        name === "approval"
          ? "Put it on a line of its own in each tool's comment, outside any block of code."
          : "If it is meant as a tag, put it on a line of its own. If as text, put it in backticks.",
      at,
    });
}
