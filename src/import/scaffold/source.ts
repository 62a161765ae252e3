import type { Diagnostic } from "../../model/diagnostic.js";
import {
  lowerFirstWord,
  pascalCase,
  RESERVED_WORDS,
  UniqueNames,
} from "../../model/names.js";
import { TOOL_FLAGS, type ToolSpec } from "../../model/tool.js";
import { joinText } from "../../model/wording.js";
import type { ImportedTool } from "../catalog/read-catalog.js";
import { docComment, jsonTag, textTag } from "./doc-comments.js";
import { Declarations } from "./declarations.js";
import { fitNames } from "../catalog/tool-names.js";

/** No function may have these names. An export named `then` would make its module look like a promise. */
const RESERVED = new Set([...RESERVED_WORDS, "then"]);

/** The text of a TypeScript file, not yet formatted, with an annotated function for each tool. */
export async function writeSource(
  specs: readonly ImportedTool[],
): Promise<{ text: string; diagnostics: Diagnostic[] }> {
  const { tools, diagnostics } = fitNames(specs);
  const declarations = new Declarations();
  const functionNames = new UniqueNames();
  const parts: string[] = [];

  for (const tool of tools) {
    const warn = (message: string, fix?: string): void => {
      diagnostics.push({
        severity: "warning",
        message: `${tool.name}: ${message}`,
        fix,
        at: tool.source,
      });
    };
    const name = functionNames.take(functionName(tool.name));
    const takesArguments = tool.arguments.properties.length > 0;
    if (!takesArguments && tool.arguments.rest)
      warn(
        "Its schema takes keys of any name and lists none. A function's arguments have names, so it takes none.",
        "Add the parameters that it needs.",
      );
    const args = takesArguments
      ? await declarations.declare(tool.arguments, `${name}Arguments`)
      : undefined;
    const result =
      tool.result && (await declarations.declare(tool.result, `${name}Result`));
    const description = args
      ? tool.description
      : joinText(tool.description, tool.arguments.description);
    const comment = docComment(description, [
      name === tool.name ? "@tool" : `@tool ${tool.name}`,
      ...tagsOf(tool, warn),
    ]);
    parts.push(
      ...[args, result].flatMap((declared) => declared?.text ?? []),
      `${comment}export async function ${name}(${args ? `_args: ${args.name}` : ""}): Promise<${result?.name ?? "unknown"}> {
        throw new Error("${tool.name} is not written yet.");
      }\n`,
    );
  }
  const silent = tools.find(({ otherKeys }) => otherKeys.unsaid);
  if (silent)
    diagnostics.push({
      severity: "warning",
      message:
        'Objects that list properties and do not mention "additionalProperties" now refuse other keys.',
      fix: "Where a function needs other keys, add `[key: string]: unknown` to the type.",
      at: silent.source,
    });
  return { text: parts.join("\n"), diagnostics };
}

function functionName(toolName: string): string {
  const name = lowerFirstWord(pascalCase(toolName)).replace(
    /^(?![a-z])/,
    "tool",
  );
  return RESERVED.has(name) ? `${name}Tool` : name;
}

function tagsOf(tool: ToolSpec, warn: (message: string) => void): string[] {
  const {
    label,
    resultDescription,
    deprecated,
    timeout,
    arguments: args,
  } = tool;
  const known = new Set(args.properties.map(({ name }) => name));
  const plainLabel = label?.replace(
    /\{([^{}.]+)([^{}]*)\}/g,
    (whole, name: string, rest: string) =>
      known.has(name) ? whole : `(${name}${rest})`,
  );
  if (plainLabel !== label)
    warn(
      "Braces in a label stand for an argument, so those in its title are now parentheses.",
    );
  return [
    ...TOOL_FLAGS.filter((flag) => tool[flag]).map((flag) => `@${flag}`),
    ...(plainLabel ? [textTag("label", plainLabel)] : []),
    ...tool.groups.map((group) => textTag("group", group)),
    ...(timeout ? [`@timeout ${timeout}`] : []),
    ...(deprecated === undefined ? [] : [textTag("deprecated", deprecated)]),
    ...(resultDescription ? [textTag("returns", resultDescription)] : []),
    ...(known.size ? tool.examples : []).map(({ value }) =>
      jsonTag("example", value),
    ),
  ];
}
