// Tools known only at run time become rows of the request's own table.
import { invalidArguments } from "../../decode/arguments.js";
import { isObject, type Decode } from "../../decode/decoder.js";
import { json } from "../../decode/values/forms.js";
import { MAX_FAULTS } from "../../decode/pass.js";
import type { Signal } from "../../decode/platform.js";
import {
  toIssue,
  type SchemaResult,
} from "../../decode/validators/schema-libraries.js";
import type { Parsed } from "../calls.js";
import { drain, type Execution } from "../execute.js";
import { acceptResult, externalValue } from "../external.js";
import type { DefinitionSource, ToolEntry, ToolTable } from "../table.js";
import { TOOL_FLAGS, TOOL_NAME } from "../traits.js";

/** Any library's schema: https://standardschema.dev */
export interface StandardSchema {
  readonly "~standard": {
    readonly validate: (value: unknown) => SchemaResult | Promise<SchemaResult>;
    readonly jsonSchema?: {
      readonly input: (options: { target: "draft-2020-12" }) => object;
    };
  };
}

export interface ExtraToolCall {
  id: string;
  signal: Signal;
  /** Sends a `progress` event. */
  progress(value: unknown): void;
}

interface ExtraToolTraits extends DefinitionSource {
  /** These mean what the tags of the same names do. */
  label?: string | undefined;
  readonly?: boolean | undefined;
  idempotent?: boolean | undefined;
  destructive?: boolean | undefined;
  approval?: boolean | undefined;
  defer?: boolean | undefined;
  timeout?: number | undefined;
}

/** A tool known only at run time. */
export type ExtraTool = ExtraToolTraits &
  (
    | {
        run(args: PropertyDescriptor["value"], call: ExtraToolCall): unknown;
        external?: undefined;
        outputSchema?: undefined;
      }
    | {
        /** It runs elsewhere, and `outputSchema` checks what comes back. */
        external: true;
        outputSchema?: StandardSchema | undefined;
        run?: undefined;
      }
  );

/** The table with the extra tools after its own. Neither is changed. */
export function withExtraTools(
  table: ToolTable,
  tools: readonly ExtraTool[] | undefined,
): ToolTable {
  if (!tools?.length) return table;
  const joined = new Map(table);
  for (const tool of tools) {
    const { name } = tool;
    const refuse = (problem: string) =>
      new TypeError(`The extra tool ${JSON.stringify(name)} ${problem}.`);
    if (joined.has(name)) throw refuse("has the name of another tool");
    if (typeof name !== "string" || !TOOL_NAME.test(name)) {
      throw refuse(
        'needs a name of at most 64 letters, digits, "_" and "-" that starts with a letter or "_"',
      );
    }
    if (!tool.inputSchema) throw refuse("has no inputSchema");
    if (!tool.external && typeof tool.run !== "function")
      throw refuse("has no run function");
    joined.set(name, extraEntry(tool));
  }
  return joined;
}

export function withBuiltInTools(
  table: ToolTable,
  tools: readonly ExtraTool[],
): ToolTable {
  const joined = withExtraTools(table, tools);
  for (const { name } of tools) joined.get(name)!.builtIn = true;
  return joined;
}

const anyObject: Decode<unknown> = (input, d, key) =>
  isObject(input) ? json(input, d, key) : d.refuse(key, "an object", input);

export function extraEntry(tool: ExtraTool): ToolEntry {
  const { inputSchema, label, timeout } = tool;
  const entry: ToolEntry = {
    decode: anyObject,
    run: (args, _context, execution) => runExtra(tool, args, execution),
    extra: true,
    source: tool,
  };
  if (isStandard(inputSchema))
    entry.check = (value) => checkStandard(inputSchema, value);
  if (label !== undefined) entry.label = label;
  if (timeout !== undefined) entry.timeout = timeout;
  for (const flag of TOOL_FLAGS) if (tool[flag]) entry[flag] = true;
  return entry;
}

async function runExtra(
  tool: ExtraTool,
  args: unknown,
  execution: Execution,
): Promise<unknown> {
  if (tool.external) {
    const [value, schema] = [externalValue(execution), tool.outputSchema];
    return schema ? acceptResult(await checkStandard(schema, value)) : value;
  }
  const { id, signal } = execution;
  const progress = (value: unknown) => execution.progress(value);
  const value = await tool.run(args, { id, signal, progress });
  const tag = Object.prototype.toString.call(value);
  return tag === "[object AsyncGenerator]"
    ? drain(value as AsyncIterable<unknown>, execution)
    : value;
}

export function isStandard(schema: object): schema is StandardSchema {
  const standard = (schema as Partial<StandardSchema>)["~standard"];
  return typeof standard?.validate === "function";
}

async function checkStandard(
  schema: StandardSchema,
  input: unknown,
): Promise<Parsed<unknown>> {
  const { value, issues } = await schema["~standard"].validate(input);
  if (!issues) return { ok: true, value, repairs: [] };
  return invalidArguments(
    Array.from(issues.slice(0, MAX_FAULTS), (issue) => toIssue(issue)),
  );
}
