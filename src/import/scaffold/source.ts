import type { Diagnostic } from "../../model/diagnostic.js";
import {
  lowerFirstWord,
  pascalCase,
  RESERVED_WORDS,
  UniqueNames,
} from "../../model/names.js";
import { printSets } from "../../model/require-any.js";
import { TOOL_FLAGS, type ToolSpec } from "../../model/tool.js";
import { fitToFunctions } from "../catalog/as-functions.js";
import type { ImportedTool } from "../catalog/read-catalog.js";
import { docComment, jsonTag, textTag } from "./doc-comments.js";
import { Declarations } from "./declarations.js";

/** No function may have these names. An export named `then` would make its module look like a promise. */
const RESERVED = new Set([...RESERVED_WORDS, "then"]);

/** The text of a TypeScript file, not yet formatted, with an annotated function for each tool. */
export async function writeSource(
  specs: readonly ImportedTool[],
): Promise<{ text: string; diagnostics: Diagnostic[] }> {
  const { tools, diagnostics } = fitToFunctions(specs);
  const declarations = new Declarations();
  const functionNames = new UniqueNames();
  const parts: string[] = [];

  for (const tool of tools) {
    const name = functionNames.take(functionName(tool.name));
    // A comment on the arguments' type reaches no catalog, and one on the parameter does.
    const { description, ...shape } = tool.arguments;
    const args =
      shape.properties.length > 0
        ? await declarations.declare(
            description ? shape : tool.arguments,
            `${name}Arguments`,
          )
        : undefined;
    // Prettier moves a comment that does not start on a line of its own.
    const words = description ? `\n${docComment(description, [])}` : "";
    const parameter = args ? `${words}_args: ${args.name}` : "";
    const result =
      tool.result && (await declarations.declare(tool.result, `${name}Result`));
    const comment = docComment(tool.description, [
      name === tool.name ? "@tool" : `@tool ${tool.name}`,
      ...tagsOf(tool),
    ]);
    const signature = `${name}(${parameter}): Promise<${result?.name ?? "unknown"}>`;
    parts.push(
      ...[args, result].flatMap((declared) => declared?.text ?? []),
      tool.external
        ? `${comment}export declare function ${signature};\n`
        : `${comment}export async function ${signature} {
        throw new Error("${tool.name} is not written yet.");
      }\n`,
    );
  }
  const silent = tools.find(({ otherKeys }) => otherKeys.unsaid);
  if (silent)
    diagnostics.push({
      severity: "warning",
      message:
        'Objects that list their keys and do not mention "additionalProperties" now refuse other keys.',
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

function tagsOf(tool: ToolSpec): string[] {
  const { label, resultDescription, deprecated, timeout } = tool;
  const { requireAny } = tool.arguments;
  return [
    ...TOOL_FLAGS.filter((flag) => tool[flag]).map((flag) => `@${flag}`),
    ...(requireAny ? [textTag("requireAny", printSets(requireAny))] : []),
    ...(label ? [textTag("label", label)] : []),
    ...tool.groups.map((group) => textTag("group", group)),
    ...(timeout ? [`@timeout ${timeout}`] : []),
    ...(deprecated === undefined ? [] : [textTag("deprecated", deprecated)]),
    ...(resultDescription ? [textTag("returns", resultDescription)] : []),
    ...tool.examples.map(({ value }) => jsonTag("example", value)),
  ];
}
