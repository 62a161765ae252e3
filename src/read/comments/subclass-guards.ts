// A tool on a base class is called on whichever subclass the context holds, but
// is read from the base alone. What a subclass adds is found here, in the text.
import { ts } from "ts-morph";
import {
  CONSTRAINTS,
  type ConstraintName,
  type Constraints,
} from "../../model/constraints.js";
import { positionsIn, type Diagnostic } from "../../model/diagnostic.js";
import { alternatives, reachable, resolve } from "../../model/shape.js";
import type { Tool } from "../../model/tool.js";
import { functionOf, nameOf } from "../tools/syntax.js";
import { docRange, parseDoc, type Doc, type Tag } from "./doc-comment.js";
import { contextNames, parameterDocs } from "./parameter-docs.js";
import type { Owner } from "./tags.js";

/** The text of each file that may have a subclass of a class, by its path. */
type FileSearch = (base: string) => Map<string, string>;

/** A subclass and the tools that it inherits. */
type Heirs = Map<ts.ClassLikeDeclaration, Tool[]>;

/** Reports the tags on a subclass, or on its overrides, that the tools it inherits lack. */
export function findSubclassGuards(
  filesExtending: FileSearch,
  tools: Tool[],
): Diagnostic[] {
  return [...findHeirs(filesExtending, tools)].flatMap(
    ([subclass, inherited]) => {
      const { fileName, text } = subclass.getSourceFile();
      return inherited.flatMap((tool) =>
        lostTags(subclass, tool).map(({ name, offset }): Diagnostic => ({
          severity: "error",
          at: positionsIn(fileName, text)(offset),
          message: `@${name} has no effect on ${tool.name}, which is a tool of a base class.`,
          fix: `Put the tag on ${tool.name} too, or move @tool to an override in this class.`,
          related: { message: "The tool is here.", at: tool.source },
        })),
      );
    },
  );
}

/** Goes by the classes' names, since the files of subclasses are not in the program. */
function findHeirs(filesExtending: FileSearch, tools: Tool[]): Heirs {
  const heirs: Heirs = new Map();
  const classNameOf = ({ callee }: Tool) => callee.path.at(-1)!;
  const methods = tools.filter(({ callee }) => callee.instance);
  for (const root of new Set(methods.map(classNameOf))) {
    const own = methods.filter((tool) => classNameOf(tool) === root);
    const bases = new Set([root]);
    for (const base of bases)
      for (const [path, text] of filesExtending(base))
        for (const subclass of subclassesIn(path, text, base)) {
          heirs.set(subclass, own);
          if (subclass.name) bases.add(subclass.name.text);
        }
  }
  return heirs;
}

function subclassesIn(
  path: string,
  text: string,
  base: string,
): ts.ClassLikeDeclaration[] {
  const name = base.replaceAll("$", "\\$");
  const renamed = new RegExp(`\\b${name} as (\\w+)`).exec(text)?.[1] ?? name;
  // The base may be in a namespace, or be given to a mixin.
  const heritage = `extends\\s+([\\w$]+[.(])*(${name}|${renamed})(?![\\w$])`;
  const found: ts.ClassLikeDeclaration[] = [];
  const visit = (node: ts.Node): void => {
    const clause = ts.isClassLike(node) && node.heritageClauses?.[0];
    if (clause && new RegExp(`^${heritage}`).test(clause.getText()))
      found.push(node);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true));
  return found;
}

function lostTags(
  subclass: ts.ClassLikeDeclaration,
  tool: Tool,
): Pick<Tag, "name" | "offset">[] {
  const { path } = tool.callee.instance!;
  const override = subclass.members.find((each) => nameOf(each) === path[0]);
  const doc = docOf(override, "tool");
  // An override that is a tool itself has its own guards.
  if (doc.tags.some(({ name }) => name === "tool")) return [];
  const classDoc = docOf(subclass, "tool");
  const lost = classDoc.tags.filter(
    ({ name }) => name === "approval" && !tool.approval,
  );
  const names = tool.arguments.properties.map(({ name }) => name);
  const chosen = [...contextNames(classDoc, names)]
    .filter(([name]) => names.includes(name))
    .map(([, offset]) => ({ name: "context", offset }));
  const described = parameterDocs(doc);
  const parameters = (override && functionOf(override)?.parameters) ?? [];
  const unmet = parameters.flatMap((parameter, index) =>
    [
      ...docOf(parameter, "value").tags,
      ...(described.get(parameter.name.getText())?.tags ?? []),
    ].filter((tag) => isUnmet(tag, tool, index)),
  );
  const onProperties = [...described]
    .filter(([key]) => key.includes("."))
    .flatMap(([key, { tags }]) =>
      tags.filter((tag) => isUnmet(tag, tool, key.split(".").at(-1)!)),
    );
  const inTypes = parameters
    .flatMap(propertiesIn)
    .flatMap((property) =>
      docOf(property, "value").tags.filter((tag) =>
        isUnmet(tag, tool, nameOf(property) ?? ""),
      ),
    );
  return [...lost, ...chosen, ...unmet, ...onProperties, ...inTypes];
}

/** Whether a value tag asks more than the tool does of a parameter, or of a named argument. */
function isUnmet(tag: Tag, tool: Tool, place: number | string): boolean {
  if (!Object.hasOwn(CONSTRAINTS, tag.name)) return false;
  const source = typeof place === "number" && tool.parameters[place];
  const argument = source && source.from === "argument" ? source.name : place;
  const namesakes = [...reachable(tool.arguments)]
    .flatMap((shape) => (shape.kind === "object" ? shape.properties : []))
    .filter(({ name }) => name === argument);
  return (
    namesakes.length > 0 &&
    !namesakes
      .flatMap(({ shape }) => alternatives(shape))
      .some((shape) => implies(resolve(shape).constraints ?? {}, tag))
  );
}

/** The properties that a parameter's type spells out in place. */
function propertiesIn(node: ts.Node): ts.Node[] {
  const found: ts.Node[] = ts.isPropertySignature(node) ? [node] : [];
  ts.forEachChild(node, (child) => void found.push(...propertiesIn(child)));
  return found;
}

function implies(constraints: Constraints, { name, value }: Tag): boolean {
  const bound = constraints[name as ConstraintName];
  const { tighter } = CONSTRAINTS[name as ConstraintName];
  const [word] = value.split(/\s/);
  if (typeof bound === "number")
    return tighter?.(bound, parseFloat(word!.replaceAll("_", ""))) === bound;
  return bound === true || bound === value || bound === word;
}

function docOf(node: ts.Node | undefined, owner: Owner): Doc {
  const text = node?.getSourceFile().text ?? "";
  const range = node && docRange(node, text);
  return range ? parseDoc(text, range, owner) : { description: "", tags: [] };
}
