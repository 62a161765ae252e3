import { ts } from "ts-morph";
import { CONSTRAINT_NAMES } from "../../model/constraints.js";
import {
  isCommentedOut,
  isInDoc,
  lineBefore,
  standsAsTag,
} from "./comment-place.js";
import { docRange } from "./doc-comment.js";
import { GUARD_TAGS } from "./tags.js";
import { placeOf } from "../../model/diagnostic.js";
import type { Tool } from "../../model/tool.js";
import type { ToolDeclaration } from "../tools/declarations.js";
import type { ReadContext } from "../read-context.js";

const RULE_TAGS: string[] = [...CONSTRAINT_NAMES, "requireAny"];

const MENTION = new RegExp(
  `(?<![\\w"'\`\\\\])@( *)(${[...GUARD_TAGS, ...RULE_TAGS].join("|")})(?![\\w/-])`,
  "gi",
);

/** Reports each tag that stands on or in a tool's definitions and types, where nothing reads it. */
export function reportMisplacedTags(
  readContext: ReadContext,
  marks: ToolDeclaration[],
  tools: Tool[],
): void {
  const used = new Map<ts.SourceFile, Set<number>>();
  for (const file of readContext.touched) used.set(file, new Set());
  readContext.docs.forEach(({ tags }, node) => {
    for (const { name, offset } of tags)
      if (name !== "approval" && name !== "requireAny")
        used.get(node.getSourceFile())?.add(offset);
  });
  for (const { node, doc } of marks)
    for (const { offset } of doc.tags)
      used.get(node.getSourceFile())!.add(offset);

  const taken = new Set(
    tools.flatMap(({ guardTags }) => guardTags.map(placeOf)),
  );
  let visited: Set<ts.Node> | undefined;
  for (const [file, offsets] of used)
    for (const match of file.text.matchAll(MENTION)) {
      const { 0: written, 1: gap, 2: word, index } = match;
      const name = word!;
      // With other capitals, `@Context()` is a decorator that a comment speaks of.
      const isMeant = GUARD_TAGS.includes(name.toLowerCase())
        ? GUARD_TAGS.includes(name) || file.text[index + written.length] !== "("
        : RULE_TAGS.includes(name) || GUARD_TAGS.includes(name);
      if (
        !isMeant ||
        offsets.has(index) ||
        taken.has(placeOf(readContext.positionOf(file, index)))
      )
        continue;
      const owner = ownerOf(file, index);
      visited ??= new Set([
        ...readContext.visited,
        ...marks.map(({ node }) => node),
      ]);
      if (!owner || !visited.has(owner)) continue;
      if (!gap) report(readContext, owner, name, index);
      else if (standsAsTag(lineBefore(file.text, index)))
        readContext.error(
          readContext.positionOf(file, index),
          `${written} is not a tag, because of the space.`,
          `Write @${name}.`,
        );
    }
}

/** The innermost declaration with a comment at an offset, in front of it or inside. */
export function ownerOf(
  file: ts.SourceFile,
  offset: number,
): ts.Node | undefined {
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
  readContext: ReadContext,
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
  const at = readContext.positionOf(owner, offset);
  const range = docRange(owner, text);
  const isInOwnDoc = !!range && range.pos < offset && offset < range.end;
  const tag = name.toLowerCase();
  const isTag = standsAsTag(before);
  if (isTag && !isInDoc(text, offset))
    readContext.error(
      at,
      `@${name} has no effect outside a doc comment.`,
      `Write the comment as /** @${name} */.`,
    );
  else if (isTag && name === "requireAny")
    readContext.error(
      at,
      "@requireAny has no effect here.",
      "Put it in the comment that has @tool.",
    );
  else if (isTag && !isInOwnDoc)
    readContext.error(
      at,
      `@${name} has no effect here.`,
      "Put it in the one doc comment right before a function, a class, a parameter, a property or a type alias.",
    );
  else if (GUARD_TAGS.includes(tag) && isInOwnDoc)
    readContext.error(
      at,
      `@${name} has no effect here.`,
      isTag && name === "approval"
        ? "Put it in the comment of a tool or of its class, outside any block of code."
        : `If it is meant as a tag, write @${tag} on a line of its own. If as text, put it in backticks.`,
    );
}
