import { relative } from "node:path";
import { toPosix } from "../../support/tracked-fs.js";
import { choiceKeysOf } from "../../model/choices.js";
import type { Answer } from "../../model/answer.js";
import type { Json } from "../../model/json.js";
import { reachable } from "../../model/shape.js";
import {
  TOOL_FLAGS,
  type ImportExtension,
  type Parameter,
  type Tool,
} from "../../model/tool.js";
import {
  access,
  block,
  oneLine,
  quote,
  type Module,
  type Statement,
} from "../print/code.js";
import { printData } from "../print/data.js";
import type { DecoderWriter } from "../decoders/writer.js";
import { ProjectionWriter } from "./projections.js";
import { answerProjections, answerTypes } from "./answers.js";
import { RuntimeImports } from "./runtime-imports.js";
import { shownArguments } from "./shown-arguments.js";
import { ToolFiles } from "./tool-files.js";
import { toolTypes } from "./tool-types.js";

export interface Placement {
  /** The folder that source paths are shown from. */
  root: string;
  out: string;
  extension: ImportExtension;
}

/**
 * Writes `tools.ts`: the dispatch table, and types taken from the functions
 * themselves. Decoders keep the types of the last run, so where a signature has
 * changed since, the table stops compiling.
 */
export function tableModule(
  tools: Tool[],
  answers: Answer[],
  decoders: DecoderWriter,
  { root, out, extension }: Placement,
): Module {
  const imports = new RuntimeImports();
  const files = new ToolFiles();
  const sourceNames = new Map<string, string>();
  const namespaces = tools.map((tool) => files.namespaceOf(tool));
  const projections = new ProjectionWriter(imports, namespaces);
  const rows = tools.map((tool, i) => {
    const { file } = tool.source;
    if (!sourceNames.has(file))
      sourceNames.set(file, oneLine(toPosix(relative(root, file))));
    const fields = entry(tool, namespaces[i]!, decoders, imports, projections);
    return `// ${sourceNames.get(file)}\n${imports.use("row")}(${quote(tool.name)}, ${fields}),`;
  });
  const types: Statement[] = [
    ...toolTypes(tools, answers, namespaces, imports),
    ...(answers.length > 0 ? [answerTypes(answers, files)] : []),
  ];
  // An answer's schema may lie in a tool's file too.
  for (const answer of answers) decoders.forAnswer(answer);
  const schemas = Array.from(
    decoders.serverSchemas,
    ([name, { module, path }]) =>
      `${quote(name)}: ${path.reduce(access, files.namespaceOfModule(module))},`,
  );
  const start = `export const table: ${imports.use("ToolTable")} =`;
  const map = `new Map([${block(rows).slice(1, -1)}])`;
  const table: Statement[] =
    schemas.length === 0
      ? [{ text: `${start} ${map};` }]
      : [
          {
            comment:
              "The schemas that `parse.ts` may not import, as they lie beside tools.",
            text: `export const serverSchemas = (): Record<string, unknown> => (${block(schemas)});`,
          },
          {
            text: `${start} /* @__PURE__ */ ${imports.use("withServerSchemas")}(serverSchemas, ${map});`,
          },
        ];
  if (answers.length > 0)
    table.push(answerProjections(answers, projections, imports));
  const head = [
    ...files.statements(out, extension),
    ...(tools.length > 0
      ? [`import * as decoders from "./decoders${extension}";`]
      : []),
    ...imports.statements(extension),
  ];
  return {
    path: "tools.ts",
    sections: [
      { code: head.join("\n") },
      { bulk: types },
      { bulk: projections.statements, wrap: true },
      { bulk: table },
    ],
  };
}

function entry(
  tool: Tool,
  namespace: string,
  decoders: DecoderWriter,
  imports: RuntimeImports,
  projections: ProjectionWriter,
): string {
  const { parameters, callee, generator } = tool;
  let decode = `decoders.${decoders.forTool(tool)}`;
  if ([...reachable(tool.arguments)].some(({ nominal }) => nominal))
    decode = `${imports.use("declared")}<ToolArguments[${quote(tool.name)}]>(${decode})`;

  const needed = parameters.flatMap((parameter) =>
    parameter.from === "context" && !parameter.optional ? parameter.key : [],
  );
  const lines = [
    `decode: ${decode},`,
    `run: ${tool.external ? receiver(tool, decoders, imports) : caller(tool, namespace, imports)},`,
  ];
  const set = (name: string, value: Json | undefined): void => {
    if (Array.isArray(value) ? value.length > 0 : value)
      lines.push(`${name}: ${printData(value!, undefined, 14)},`);
  };
  set("needs", callee.instance ? [callee.instance.key, ...needed] : needed);
  set("choices", choiceKeysOf(tool.arguments));
  set("label", tool.label);
  set("groups", tool.groups);
  TOOL_FLAGS.forEach((flag) => set(flag, tool[flag]));
  set("timeout", tool.timeout);
  lines.push(`result: ${projections.of(tool.result, tool.name)},`);
  const shown = shownArguments(tool.arguments);
  if (shown)
    lines.push(
      `shownArguments: ${projections.of(shown, `${tool.name}Arguments`)},`,
    );
  if (generator)
    lines.push(
      `progress: ${projections.of(generator.yields, `${tool.name}Progress`)},`,
    );
  return block(lines);
}

/** The function that calls the tool's own. */
function caller(
  tool: Tool,
  namespace: string,
  imports: RuntimeImports,
): string {
  const { parameters, callee, generator } = tool;
  const uses = (...sources: Parameter["from"][]) =>
    parameters.some(({ from }) => sources.includes(from));
  const offered = [
    uses("argument", "arguments") ? "args" : "_args",
    uses("context") || callee.instance ? "context: ToolContext" : "_context",
    uses("signal", "callId") || generator ? "call" : "_call",
  ];
  while (offered.at(-1)?.startsWith("_")) offered.pop();
  const target = callee.instance
    ? [callee.instance.key, ...callee.instance.path].reduce(access, "context")
    : callee.path.reduce(access, namespace);
  const values = parameters.map((parameter) =>
    valueOf(tool, parameter, imports),
  );
  while (values.at(-1) === "undefined" && !callee.overload) values.pop();

  const call = `${target}(${values.join(", ")})`;
  return `(${offered.join(", ")}) => ${generator ? `${imports.use("drain")}(${call}, call)` : call}`;
}

/** For an `@external` tool, the function that checks the result that was brought. */
function receiver(
  tool: Tool,
  decoders: DecoderWriter,
  imports: RuntimeImports,
): string {
  const decoder = decoders.forExternalResult(tool);
  const given = decoder ? `call, decoders.${decoder}` : "call";
  return `(_args, _context, call) => ${imports.use("receive")}(${given})`;
}

function valueOf(
  tool: Tool,
  parameter: Parameter,
  imports: RuntimeImports,
): string {
  switch (parameter.from) {
    case "arguments":
      return "args";
    case "argument": {
      const { name, spread } = parameter;
      const value = access("args", name);
      const isOptional = tool.arguments.properties.some(
        (property) => property.name === name && property.optional,
      );
      if (spread) return isOptional ? `...(${value} ?? [])` : `...${value}`;
      return name in Object.prototype
        ? `${imports.use("own")}(args, ${quote(name)}) as typeof ${value}`
        : value;
    }
    case "context":
      return access("context", parameter.key);
    case "signal":
      return "call.signal";
    case "callId":
      return "call.id";
    case "nowhere":
      return "undefined";
  }
}
