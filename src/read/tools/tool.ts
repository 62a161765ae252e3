import { ts } from "ts-morph";
import { isJsonObject } from "../../model/json.js";
import { snakeCase } from "../../model/names.js";
import {
  TOOL_FLAGS,
  type Naming,
  type Tool,
  type ToolFlag,
} from "../../model/tool.js";
import { suggest } from "../../support/spelling.js";
import { declarationOf, findTarget, type Target } from "./callee.js";
import { readExternalResult } from "./external.js";
import { GuardReader } from "./guards/index.js";
import { parametersOf } from "./signature-parameters.js";
import { proseOf, unescape, type Tag } from "../comments/doc-comment.js";
import type { ToolDeclaration } from "./declarations.js";
import { NAMING_TAGS, parameterDocs } from "../comments/parameter-docs.js";
import { readParameters } from "./parameters.js";
import { withRequireAny } from "./require-any.js";
import { readResult } from "./result.js";
import type { ReadContext } from "../read-context.js";
import type { ShapeReader } from "../types/shapes.js";
import { VALUE_TAGS } from "../comments/tags.js";

export interface Readers {
  arguments: ShapeReader;
  results: ShapeReader;
}

/** What the config says of all tools. */
export interface ToolSettings {
  naming: Naming;
  context: string[];
}

/** Beyond this, `setTimeout` fires at once. */
const MAX_TIMEOUT = 2 ** 31 - 1;

/** A marked function that can be called, under a name. */
interface Candidate {
  name: string;
  marked: ToolDeclaration;
  target: Target;
}

export function readTools(
  readers: Readers,
  marks: ToolDeclaration[],
  settings: ToolSettings,
): Tool[] {
  return marks.flatMap((marked) => {
    try {
      const candidate = identify(
        readers.arguments.readContext,
        marked,
        settings.naming,
      );
      return candidate ? readTool(readers, candidate, settings) : [];
    } catch (error) {
      // The checker recurses once for each link in a chain of types.
      if (!/call stack size/.test(String(error))) throw error;
      const { readContext } = readers.arguments;
      readContext.error(
        readContext.positionOf(marked.node, marked.tag.offset),
        "This tool's types are nested too deeply to read.",
        "Refer to the type at the end of the chain.",
      );
      return [];
    }
  });
}

function readTool(
  readers: Readers,
  { name, marked, target }: Candidate,
  settings: ToolSettings,
): Tool {
  const { readContext } = readers.arguments;
  readers.arguments.tool = readers.results.tool = name;
  const declaration = declarationOf(marked.node);
  readers.arguments.schemas?.enterTool(declaration);
  const parameters = parametersOf(
    readContext.checker,
    target.signature,
    target.body,
    marked.node,
  );
  const guards = new GuardReader(
    readers.arguments,
    declaration,
    parameters,
    settings.context,
  ).read();
  const tool: Tool = {
    name,
    source: readContext.positionOf(
      ts.getNameOfDeclaration(declaration as ts.Declaration) ?? declaration,
    ),
    description: marked.doc.description || undefined,
    callee: target.callee,
    ...readParameters(readers.arguments, marked, parameters),
    ...guards,
    ...readResult(readers.results, target.signature, declaration),
    groups: [],
    examples: [],
  };
  for (const tag of marked.doc.tags)
    if (tag !== marked.tag) applyTag(readContext, marked, tool, tag);
  if (tool.external)
    tool.externalResult = readExternalResult(
      readers.arguments,
      tool,
      target.signature,
    );
  return tool;
}

function identify(
  readContext: ReadContext,
  marked: ToolDeclaration,
  naming: Naming,
): Candidate | undefined {
  const refuse = (message: string, fix: string) =>
    void readContext.error(
      readContext.positionOf(marked.node, marked.tag.offset),
      message,
      fix,
    );
  const isExternal = marked.doc.tags.some(({ name }) => name === "external");
  const target = findTarget(readContext, marked.node, isExternal);
  if ("message" in target) return refuse(target.message, target.fix);
  if (/\s/.test(marked.tag.value))
    return refuse(
      "Only the tool's name may follow @tool on its line.",
      "Put the description above the tag.",
    );
  const declared =
    target.name && naming === "snake_case"
      ? snakeCase(target.name)
      : target.name;
  const name = marked.tag.value || declared;
  if (name) return { name, marked, target };
  return refuse(
    "This tool has no name.",
    'Write one after the tag, as in "@tool search".',
  );
}

function applyTag(
  readContext: ReadContext,
  marked: ToolDeclaration,
  tool: Tool,
  tag: Tag,
): void {
  const at = () => readContext.positionOf(marked.node, tag.offset);
  const { name, value } = tag;
  if (tag.meant)
    readContext.error(
      at(),
      `There is no tag @${name}.`,
      `Did you mean @${tag.meant}?`,
    );
  else if ((TOOL_FLAGS as readonly string[]).includes(name)) {
    tool[name as ToolFlag] = true;
    if (/^(false|no|off)\b/.test(value))
      readContext.error(
        at(),
        `@${name} takes no value.`,
        "Remove the tag to switch it off.",
      );
    if (
      tool.readonly &&
      tool.destructive &&
      /^(readonly|destructive)$/.test(name)
    )
      readContext.error(
        at(),
        "A tool cannot be both @readonly and @destructive.",
        "Remove one of them.",
      );
  } else if (name === "returns")
    tool.resultDescription =
      proseOf(tag).replace(/^(\{.*?\}+\s+)?(-\s+)?/, "") || undefined;
  else if (name === "deprecated") tool.deprecated = proseOf(tag);
  else if (name === "group") {
    const groups = value.split(/\s*,\s*/).filter(Boolean);
    if (groups.length === 0)
      readContext.error(
        at(),
        "@group needs a name.",
        'Write one after the tag, as in "@group billing".',
      );
    tool.groups.push(...groups);
  } else if (name === "timeout") {
    tool.timeout = Number(value.replace(/_|\s*ms$/g, ""));
    if (
      !Number.isInteger(tool.timeout) ||
      tool.timeout < 1 ||
      tool.timeout > MAX_TIMEOUT
    )
      readContext.error(
        at(),
        `@timeout needs milliseconds, from 1 to ${MAX_TIMEOUT}.`,
        'Write "@timeout 5000" for five seconds.',
      );
  } else if (name === "label") {
    tool.label = unescape(value);
    if (!value)
      readContext.error(
        at(),
        "@label needs text.",
        "Write it after the tag, on the same line.",
      );
    const known = tool.arguments.properties.map((property) => property.name);
    for (const [, placeholder] of value.matchAll(/\{([^{}.]+)[^{}]*\}/g))
      if (!known.includes(placeholder!))
        readContext.error(
          at(),
          `The label's {${placeholder}} is no argument of ${tool.name}.`,
          suggest(placeholder!, known),
        );
  } else if (name === "requireAny") {
    const outcome = withRequireAny(tool.arguments, unescape(value));
    if ("kind" in outcome) tool.arguments = outcome;
    else readContext.error(at(), outcome.message, outcome.fix);
  } else if (name === "example") readExample(readContext, marked, tool, tag);
  else if (!NAMING_TAGS.includes(name) && VALUE_TAGS.includes(name)) {
    const belongs = [...parameterDocs(marked.doc).values()].some(({ tags }) =>
      tags.includes(tag),
    );
    if (!belongs)
      readContext.error(
        at(),
        `@${name} is for a value, and has no effect on a tool.`,
        "Put it in a comment on the parameter, or right after its @param.",
      );
  }
}

function readExample(
  readContext: ReadContext,
  marked: ToolDeclaration,
  tool: Tool,
  tag: Tag,
): void {
  const whole = unescape(tag.value + tag.more)
    .replace(/^<caption>.*<\/caption>/, "")
    .trim();
  const text = /```(?:json)?\n([\s\S]*?)```/.exec(whole)?.[1]?.trim() ?? whole;
  // Any other example is code, written for programmers.
  if (!/^\{\s*["}]/.test(text)) return;
  const at = readContext.positionOf(marked.node, tag.offset);
  try {
    const value: unknown = JSON.parse(text);
    if (isJsonObject(value)) tool.examples.push({ value, at });
  } catch (error) {
    readContext.error(
      at,
      `This @example is not valid JSON: ${(error as Error).message}`,
      "Write the arguments as one JSON object, and nothing after it.",
    );
  }
}
