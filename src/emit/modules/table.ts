import { relative } from "node:path";
import { toPosix } from "../../support/tracked-fs.js";
import type { Json } from "../../model/json.js";
import { reachable, resolve } from "../../model/shape.js";
import {
  TOOL_FLAGS,
  type ImportExtension,
  type Parameter,
  type Tool,
} from "../../model/tool.js";
import {
  access,
  block,
  literal,
  oneLine,
  quote,
  typeKey,
  type Module,
  type Statement,
} from "../print/code.js";
import { printData } from "../print/data.js";
import type { DecoderWriter } from "../decoders/writer.js";
import { masksOf } from "./masks.js";
import { RuntimeImports } from "./runtime-imports.js";
import { ToolFiles } from "./tool-files.js";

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
  decoders: DecoderWriter,
  { root, out, extension }: Placement,
): Module {
  const imports = new RuntimeImports();
  const files = new ToolFiles();
  const sourceNames = new Map<string, string>();
  const decodes = tools.map((tool) => decoders.forTool(tool));
  const namespaces = tools.map((tool) => files.namespaceOf(tool));
  const argumentTypes: string[] = [];
  const returnTypes: string[] = [];
  const context = new ContextTypes();
  tools.forEach((tool, i) => {
    const signature = signatureType(tool, namespaces[i]!);
    const key = typeKey(tool.name);
    argumentTypes.push(`${key}: ${argumentsType(tool, signature)};`);
    returnTypes.push(`${key}: Awaited<ReturnType<${signature}>>;`);
    context.add(tool, namespaces[i]!, signature);
  });
  const rows = tools.map((tool, i) => {
    const { file } = tool.source;
    if (!sourceNames.has(file))
      sourceNames.set(file, oneLine(toPosix(relative(root, file))));
    const fields = entry(tool, namespaces[i]!, decodes[i]!, imports);
    return `// ${sourceNames.get(file)}\n${imports.use("row")}(${quote(tool.name)}, ${fields}),`;
  });
  const groups = [...new Set(tools.flatMap((tool) => tool.groups))];
  const bulk: Statement[] = [
    {
      comment: "What each function receives, once parsed.",
      text: `export interface ToolArguments ${block(argumentTypes)}`,
    },
    {
      comment: "What each function gives back.",
      text: `export interface ToolReturns ${block(returnTypes)}`,
    },
    {
      comment: "What the caller supplies, unseen by the model.",
      text: `export interface ToolContext ${block(context.members())}`,
    },
    {
      text: `export type ToolGroup = ${groups.map(literal).join(" | ") || "never"};`,
    },
    {
      text: `export interface Tools ${block(["arguments: ToolArguments;", "returns: ToolReturns;", "context: ToolContext;", "group: ToolGroup;"])}`,
    },
    {
      text: `export const table: ${imports.use("ToolTable")} = new Map([${block(rows).slice(1, -1)}]);`,
    },
  ];
  const head = [
    ...files.statements(out, extension),
    `import * as decoders from "./decoders${extension}";`,
    ...imports.statements(extension),
  ];
  return { path: "tools.ts", sections: [{ code: head.join("\n") }, { bulk }] };
}

/** The type of whatever `path` leads to from a file's exports. */
function typeAt(namespace: string, path: string[]): string {
  const value = path.reduce(access, namespace);
  if (!value.includes("[")) return `typeof ${value}`;
  return path.reduce(
    (type, name) => `${type}[${quote(name)}]`,
    `(typeof ${namespace})`,
  );
}

function signatureType(tool: Tool, namespace: string): string {
  const { path, instance, overload } = tool.callee;
  const type = typeAt(
    namespace,
    instance ? [...path, "prototype", ...instance.path] : path,
  );
  if (!overload) return type;
  // Utility types see only the last overload, so the marked one is picked out.
  const signatures = Array.from({ length: overload.count }, (_, i) =>
    i === overload.index
      ? "(...args: infer P): infer R"
      : `(...args: infer _P${i}): unknown`,
  );
  return `(${type} extends { ${signatures.join("; ")} } ? (...args: P) => R : never)`;
}

function argumentsType(
  { parameters, arguments: shape }: Tool,
  signature: string,
): string {
  const whole = parameters.findIndex(({ from }) => from === "arguments");
  if (whole >= 0) return `NonNullable<Parameters<${signature}>[${whole}]>`;
  const members = parameters.flatMap((parameter, i) => {
    if (parameter.from !== "argument") return [];
    const property = shape.properties.find(
      ({ name }) => name === parameter.name,
    )!;
    let type = `Parameters<${signature}>[${i}]`;
    if (parameter.spread)
      type =
        resolve(property.shape).kind === "array"
          ? `${type}[]`
          : `Parameters<${signature}> extends [${"unknown, ".repeat(i)}...infer Rest] ? Rest : never`;
    return `${typeKey(parameter.name)}${property.optional ? "?" : ""}: ${type};`;
  });
  return members.length > 0 ? block(members) : "Record<string, never>";
}

/** Gathers, for each key of the context, every type that some tool wants of it. */
class ContextTypes {
  readonly #keys = new Map<
    string,
    { optional: boolean; types: Map<string, string> }
  >();

  add(tool: Tool, namespace: string, signature: string): void {
    const { path, instance } = tool.callee;
    const instanceType = typeAt(namespace, [...path, "prototype"]);
    if (instance) this.#want(instance.key, false, instanceType, instanceType);
    for (const [i, parameter] of tool.parameters.entries())
      if (parameter.from === "context")
        this.#want(
          parameter.key,
          parameter.optional,
          `${parameter.optional} ${parameter.type}`,
          `Parameters<${signature}>[${i}]`,
        );
  }

  #want(key: string, optional: boolean, identity: string, type: string): void {
    const wanted = this.#keys.get(key) ?? {
      optional,
      types: new Map<string, string>(),
    };
    wanted.optional &&= optional;
    if (!wanted.types.has(identity)) wanted.types.set(identity, type);
    this.#keys.set(key, wanted);
  }

  members(): string[] {
    return Array.from(
      this.#keys,
      ([key, { optional, types }]) =>
        `${typeKey(key)}${optional ? "?" : ""}: ${[...types.values()].join(" &\n  ")};`,
    );
  }
}

function entry(
  tool: Tool,
  namespace: string,
  decoder: string,
  imports: RuntimeImports,
): string {
  const { parameters, callee } = tool;
  let decode = `decoders.${decoder}`;
  if ([...reachable(tool.arguments)].some(({ nominal }) => nominal))
    decode = `${imports.use("declared")}<ToolArguments[${quote(tool.name)}]>(${decode})`;

  const uses = (...sources: Parameter["from"][]) =>
    parameters.some(({ from }) => sources.includes(from));
  const offered = [
    uses("argument", "arguments") ? "args" : "_args",
    uses("context") || callee.instance ? "context: ToolContext" : "_context",
    uses("signal") ? "signal" : "_signal",
  ];
  while (offered.at(-1)?.startsWith("_")) offered.pop();
  const target = callee.instance
    ? [callee.instance.key, ...callee.instance.path].reduce(access, "context")
    : callee.path.reduce(access, namespace);
  const values = parameters.map((parameter) =>
    valueOf(tool, parameter, imports),
  );
  while (values.at(-1) === "undefined" && !callee.overload) values.pop();

  const needed = parameters.flatMap((parameter) =>
    parameter.from === "context" && !parameter.optional ? parameter.key : [],
  );
  const lines = [
    `decode: ${decode},`,
    `run: (${offered.join(", ")}) => ${target}(${values.join(", ")}),`,
  ];
  const set = (name: string, value: Json | undefined): void => {
    if (Array.isArray(value) ? value.length > 0 : value)
      lines.push(`${name}: ${printData(value!, undefined, 14)},`);
  };
  set("needs", callee.instance ? [callee.instance.key, ...needed] : needed);
  set("label", tool.label);
  set("groups", tool.groups);
  TOOL_FLAGS.forEach((flag) => set(flag, tool[flag]));
  set("timeout", tool.timeout);
  set("result", masksOf(tool.result));
  return block(lines);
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
      return "signal";
    case "nowhere":
      return "undefined";
  }
}
