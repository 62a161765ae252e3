// No tool leads to a subclass that overrides it, or into the functions that its
// body calls. Guards written there are found from the other end, in the text.
import { ts } from "ts-morph";
import {
  placeOf,
  positionsIn,
  type Diagnostic,
} from "../../model/diagnostic.js";
import { undocumentedArguments, type Tool } from "../../model/tool.js";
import {
  HAS_SUBCLASS,
  MAY_HOLD_GUARDS,
  MAY_HOLD_TOOLS,
} from "../../support/outline.js";
import { declarationOf } from "../tools/callee.js";
import { functionOf, nameOf } from "../tools/syntax.js";
import {
  isCommentedOut,
  isInDoc,
  lineBefore,
  opensLine,
  standsAsTag,
} from "./comment-place.js";
import { docRange, parseDoc } from "./doc-comment.js";
import { ownerOf } from "./misplaced-tags.js";
import { contextNames } from "./parameter-docs.js";

/** A word that a sentence goes on from. */
const GOES_ON = /^@\w+( +[a-z]+){3}/;
const BARE_TAG_ON_TYPE =
  /@context[\s*]*\/\s*(export\s+)?(interface|type|class)\s/y;

/** Reports each guard in a file that no tool took, unless it is known to concern none. */
export function findUnusedGuards(
  files: Map<string, string>,
  tools: Tool[],
): Diagnostic[] {
  const taken = new Set(
    tools.flatMap(({ guardTags }) => guardTags.map(placeOf)),
  );
  const diagnostics: Diagnostic[] = [];
  for (const [path, text] of files) {
    const positionOf = positionsIn(path, text);
    const hasSubclass = HAS_SUBCLASS.test(text);
    let file: ts.SourceFile | undefined;
    for (const { 1: word, index } of text.matchAll(
      new RegExp(MAY_HOLD_GUARDS, "gi"),
    )) {
      const tag = word!.toLowerCase();
      const before = lineBefore(text, index);
      const at = positionOf(index);
      BARE_TAG_ON_TYPE.lastIndex = index;
      if (
        taken.has(placeOf(at)) ||
        (tag === "hidden" && !hasSubclass) ||
        BARE_TAG_ON_TYPE.test(text) ||
        !standsAsTag(before) ||
        isCommentedOut(before) ||
        (!opensLine(before) &&
          GOES_ON.test(text.slice(index, index + 80)) &&
          !isInDoc(text, index))
      )
        continue;
      file ??= ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
      const owner = ownerOf(file, index);
      const problem =
        owner &&
        (tag === "approval"
          ? unusedApproval(owner, tools)
          : unusedOnParameter(owner, tag, tools));
      if (problem) diagnostics.push({ severity: "error", at, ...problem });
    }
  }
  return diagnostics;
}

type Problem = Pick<Diagnostic, "message" | "fix" | "related">;

function unusedApproval(owner: ts.Node, tools: Tool[]): Problem | undefined {
  const namesakes = namesakesOf(owner, tools);
  const open = namesakes.find(({ approval }) => !approval);
  if (open)
    return {
      message: `@approval has no effect here, so ${open.name} would run unasked.`,
      fix: `Add @approval to the comment of ${open.name}, or remove it here if the two are unrelated.`,
      related: { message: "The tool is here.", at: open.source },
    };
  // An interface may guard methods that nothing offers as a tool yet.
  if (namesakes.length > 0 || isBodilessMember(owner)) return undefined;
  return unreached("approval");
}

function unusedOnParameter(
  owner: ts.Node,
  tag: string,
  tools: Tool[],
): Problem | undefined {
  const declared = ts.isParameter(owner)
    ? owner.parent
    : functionOf(declarationOf(owner));
  const all = declared?.parameters.map(({ name }) => name.getText()) ?? [];
  const { text } = owner.getSourceFile();
  const range =
    tag === "context" &&
    (declared || !ts.isTypeElement(owner)) &&
    docRange(owner, text);
  const names = ts.isParameter(owner)
    ? [owner.name.getText()]
    : range
      ? [...contextNames(parseDoc(text, range, "tool"), all).keys()]
      : [];
  const overridden = (declared ? namesakesOf(declared, tools) : []).filter(
    ({ parameters }) =>
      HAS_SUBCLASS.test(text) || parameters.length === all.length,
  );
  for (const name of names) {
    // React's documentation tools use the tag too, as in `@context ThemeContext`.
    if (/^[A-Z]\w*Context$/.test(name) && !all.includes(name)) continue;
    const isFilled = ({ parameters }: Tool) =>
      parameters[all.indexOf(name)]?.from.startsWith("argument");
    const hasName = (tool: Tool) =>
      undocumentedArguments(tool).some(
        (each) => each.name.toLowerCase() === name.toLowerCase(),
      );
    const open =
      overridden.find(isFilled) ??
      (tag === "context" ? tools.find(hasName) : undefined);
    if (open)
      return {
        message: `@${tag} has no effect here, so the model would choose \`${name}\` in ${open.name}.`,
        fix: `Add the tag to ${open.name}, or remove it here if the two are unrelated.`,
        related: { message: "The tool is here.", at: open.source },
      };
    // A tool may reach it in a way that only shows at run time, under any name.
    const isSupplied = ({ parameters }: Tool) =>
      parameters.some((each) => each.from === "context" && each.key === name);
    if (
      tag === "context" &&
      declared &&
      !isBodilessMember(declared) &&
      overridden.length === 0 &&
      !tools.some(isSupplied)
    )
      return unreached(tag);
    // On a class, the bare tag is about values of that type.
    const isForTools = name ? /^[a-z_$]/.test(name) : !ts.isClassLike(owner);
    if (
      !declared &&
      isForTools &&
      MAY_HOLD_TOOLS.test(owner.getText()) &&
      !tools.some(isSupplied)
    )
      return {
        message: "@context names no parameter of the tools in here.",
        fix: 'Write the names right after the tag, as in "@context userId".',
      };
  }
  return undefined;
}

function unreached(tag: string): Problem {
  return {
    message: `@${tag} has no effect here: no tool is, implements or wraps this.`,
    fix: "Move it to the comment of each tool that calls this, or mark this one @tool.",
  };
}

function isBodilessMember(node: ts.Node): boolean {
  const isAbstract =
    ts.getCombinedModifierFlags(node as ts.Declaration) &
    ts.ModifierFlags.Abstract;
  return (
    ts.isTypeElement(node) ||
    ts.isTypeNode(node) ||
    (ts.isClassElement(node) && !!isAbstract)
  );
}

/** The tools that are members of the same name, which this one may override. */
function namesakesOf(node: ts.Node, tools: Tool[]): Tool[] {
  const member = ts.isArrowFunction(node) ? node.parent : node;
  if (ts.isStatement(member)) return [];
  return tools.filter(({ callee: { path, instance } }) => {
    const members = instance?.path ?? path.slice(1);
    return members.length > 0 && members.at(-1) === nameOf(member);
  });
}
