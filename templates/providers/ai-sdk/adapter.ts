import { parse } from "../../runtime/decode/arguments.js";
import type { Parsed, ToolFailure } from "../../runtime/dispatch/calls.js";
import { content, type ToolContent } from "../../runtime/results/content.js";
import {
  createQueue,
  type CallQueue,
} from "../../runtime/dispatch/dispatch.js";
import { isOffered } from "../../runtime/dispatch/lookup.js";
import type {
  AnyTools,
  ContextOption,
  DispatchSettings,
  OptionsParameter,
  ResultLimits,
} from "../../runtime/dispatch/options.js";
import type { Signal, Url } from "../../runtime/decode/platform.js";
import { toJson, type Json } from "../../runtime/results/json.js";
import {
  partText,
  renderResult,
  type ResultPart,
} from "../../runtime/results/text.js";
import {
  toolSchema,
  type ToolSchema,
} from "../../runtime/decode/standard-schema.js";
import type {
  NameOf,
  ToolEntry,
  Toolset,
  ToolTable,
} from "../../runtime/dispatch/table.js";

export interface CatalogTool {
  name: string;
  description?: string;
  inputSchema: { type: "object"; [keyword: string]: unknown };
  strict?: boolean;
  inputExamples?: { input: Record<string, unknown> }[];
}

/** A value as JSON, which is how the SDK stores and streams it. */
export type Serialised<Value> = Value extends Date | Url | Uint8Array | bigint
  ? string
  : Value extends string | number | boolean | null | undefined | void
    ? Value
    : Value extends ReadonlyMap<string, infer Item>
      ? { [key: string]: Serialised<Item> }
      : Value extends ReadonlySet<infer Item> | readonly (infer Item)[]
        ? Serialised<Item>[]
        : Value extends object
          ? { [Key in keyof Value]: Serialised<Value[Key]> }
          : unknown;

type OutputPart =
  | { type: "text"; text: string }
  | {
      type: "file";
      data: { type: "data"; data: string };
      mediaType: string;
      filename?: string;
    };

type ModelOutput =
  | { type: "text"; value: string }
  | { type: "json"; value: Json }
  | { type: "content"; value: OutputPart[] };

interface Execution {
  toolCallId: string;
  messages: object;
  abortSignal?: Signal;
}

export interface SdkTool<Input, Output> {
  description?: string;
  inputSchema: ToolSchema<Input>;
  needsApproval: boolean;
  execute: (input: Input, execution: Execution) => Promise<Output>;
  toModelOutput: (call: { output: unknown }) => ModelOutput;
}

export type SdkTools<T extends Toolset> = {
  [Name in NameOf<T>]: SdkTool<
    Serialised<T["arguments"][Name]>,
    Serialised<T["returns"][Name & keyof T["returns"]]>
  >;
};

interface Settings<T extends Toolset>
  extends Omit<DispatchSettings<T>, "signal">, ResultLimits {
  /** Say so when the SDK's `toolSearch` is among the tools: `@defer` needs it. */
  toolSearch?: boolean | undefined;
}

export type CreateToolsOptions<T extends Toolset> = Settings<T> &
  ContextOption<T>;

export interface Api<T extends Toolset> {
  /** The tools within `only`, as a `ToolSet`. */
  createTools: (
    ...options: OptionsParameter<T, CreateToolsOptions<T>>
  ) => SdkTools<T>;
}

type Options = CreateToolsOptions<AnyTools>;

/** Marks a `content()` output in a way that survives the SDK's stored JSON. */
const CONTENT = "toolwright-content";
const MAX_OUTPUT_LENGTH = 16_000_000;

export function bind<T extends Toolset>(
  table: ToolTable,
  tools: readonly CatalogTool[],
): Api<T> {
  // The SDK starts a step's calls at once, each with the same `messages`.
  const queues = new WeakMap<object, CallQueue>();

  function createTool(
    { name, inputSchema, ...described }: CatalogTool,
    entry: ToolEntry,
    options: Options,
  ): SdkTool<unknown, unknown> {
    const render = (value: unknown, limits: ResultLimits) =>
      renderResult(table, { id: "", name, ok: true, value }, limits);
    return {
      ...described,
      ...(entry.defer && options.toolSearch && { deferLoading: true }),
      ...((entry.readonly || entry.idempotent) && { replay: "safe" }),
      inputSchema: sdkSchema(inputSchema, (raw) => parse(entry, raw, options)),
      needsApproval: entry.approval === true && !options.approve,
      async execute(input, { toolCallId: id, messages, abortSignal: signal }) {
        const enqueue = queues.get(messages) ?? createQueue(table);
        if (messages) queues.set(messages, enqueue);
        // Without `approve`, the SDK has asked before it calls `execute`.
        const approve = options.approve ?? (() => true);
        const call = { id, name, arguments: input };
        const result = await enqueue(call, { ...options, approve, signal });
        if (result.ok === false) throw toError(result.error);
        if (result.value === undefined) return undefined;
        // Masked here, since the SDK also streams outputs to the browser.
        const limits = { maxResultLength: MAX_OUTPUT_LENGTH };
        const { json, parts } = render(result.value, limits);
        return parts ? { type: CONTENT, parts } : json;
      },
      toModelOutput({ output }) {
        const { text, json, parts } = render(restore(output), options);
        if (parts) return { type: "content", value: parts.map(toPart) };
        return typeof json === "string"
          ? { type: "text", value: text }
          : { type: "json", value: json };
      },
    };
  }

  function createTools(options: Options = {}): SdkTools<AnyTools> {
    const created = tools.flatMap((tool) => {
      const entry = table.get(tool.name);
      if (!entry || !isOffered(tool.name, entry, options.only)) return [];
      return [[tool.name, createTool(tool, entry, options)]];
    });
    return Object.fromEntries(created);
  }
  return { createTools } as unknown as Api<T>;
}

/**
 * Validates to repaired JSON, because the SDK writes a call's input back into
 * the history, where a `bigint` or a `Map` would not survive.
 */
function sdkSchema(
  schema: object,
  parseInput: (raw: unknown) => Parsed<unknown>,
): ToolSchema<unknown> {
  const check = (raw: unknown): Parsed<unknown> => {
    const parsed = parseInput(raw);
    if (parsed.ok === false) return parsed;
    return { ...parsed, value: toJson(parsed.value, [], Infinity) };
  };
  // The SDK prefers its own form. Given only the standard one, it would close
  // every open object in the schema.
  const own = {
    [Symbol.for("vercel.ai.schema")]: true,
    jsonSchema: schema,
    validate(raw: unknown) {
      const parsed = check(raw);
      return parsed.ok === false
        ? { success: false, error: toError(parsed.error) }
        : { success: true, value: parsed.value };
    },
  };
  return { ...own, ...toolSchema(schema, check) };
}

/** The SDK shows the model an error's message, and not its cause. */
function toError({ message, kind, cause }: ToolFailure): Error {
  const error = Object.assign(new Error(message), { kind });
  return Object.defineProperty(error, "cause", { value: cause });
}

function restore(output: unknown): unknown {
  const { type, parts } = (output ?? {}) as ToolContent & { type?: unknown };
  return type === CONTENT && Array.isArray(parts) ? content(...parts) : output;
}

function toPart(part: ResultPart): OutputPart {
  if (!("data" in part)) return { type: "text", text: partText(part) };
  return {
    type: "file",
    data: { type: "data", data: part.data },
    mediaType: part.mediaType,
    ...(part.type === "file" && { filename: part.title }),
  };
}
