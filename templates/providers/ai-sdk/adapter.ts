import { decodeArguments } from "../../runtime/decode/arguments.js";
import type { Signal } from "../../runtime/decode/platform.js";
import {
  toolSchema,
  type ToolSchema,
} from "../../runtime/decode/standard-schema.js";
import type {
  Parsed,
  ToolFailure,
  ToolResult,
} from "../../runtime/dispatch/calls.js";
import { CallQueue } from "../../runtime/dispatch/dispatch.js";
import type { Serialised } from "../../runtime/dispatch/events.js";
import { checkExternal } from "../../runtime/dispatch/external.js";
import { withExtraTools } from "../../runtime/dispatch/extra/extra-tools.js";
import { threw } from "../../runtime/dispatch/failures.js";
import { offeredNames } from "../../runtime/dispatch/lookup.js";
import type {
  NameOrGroup,
  NeededOptions,
  OptionsParameter,
} from "../../runtime/dispatch/needs.js";
import {
  offeredTools,
  type FieldsOption,
} from "../../runtime/dispatch/offer.js";
import type {
  AnyTools,
  CallSettings,
  Offer,
  ParsedCall,
} from "../../runtime/dispatch/options.js";
import type {
  NameOf,
  ToolEntry,
  Toolset,
  ToolTable,
} from "../../runtime/dispatch/table.js";
import { toJson } from "../../runtime/results/json.js";
import { verbatim } from "../../runtime/results/projection.js";
import { renderValue } from "../../runtime/results/text.js";
import { isApprovedIn, type SdkMessages } from "./approval.js";
import {
  restore,
  storable,
  toModelOutput,
  type ModelOutput,
} from "./output.js";

export interface CatalogTool {
  name: string;
  description?: string;
  inputSchema: { type: "object"; [keyword: string]: unknown };
  outputSchema?: object;
  strict?: boolean;
  inputExamples?: { input: Record<string, unknown> }[];
}

interface SdkCall {
  toolCallId: string;
  messages: SdkMessages;
  abortSignal?: Signal;
}

export interface SdkTool<Input, Output> {
  description?: string;
  inputSchema: ToolSchema<Input>;
  needsApproval: boolean;
  execute: (input: Input, call: SdkCall) => Promise<Output>;
  toModelOutput: (call: { output: unknown }) => ModelOutput;
}

/** With no `execute`, the SDK leaves the call to the browser. */
export interface ExternalSdkTool<Input, Output> extends Omit<
  SdkTool<Input, Output>,
  "execute" | "toModelOutput"
> {
  outputSchema: ToolSchema<Output>;
  toModelOutput: (call: { output: unknown }) => Promise<ModelOutput>;
}

type ReturnOf<T extends Toolset, Name> = Serialised<
  T["returns"][Name & keyof T["returns"]]
>;

export type SdkTools<T extends Toolset> = {
  [Name in NameOf<T>]: Name extends T["external"]
    ? ExternalSdkTool<Serialised<T["arguments"][Name]>, ReturnOf<T, Name>>
    : SdkTool<Serialised<T["arguments"][Name]>, ReturnOf<T, Name>>;
};

export type CreateToolsOptions<T extends Toolset, Only = NameOrGroup<T>> = {
  /** Say so when the SDK's `toolSearch` is among the tools: `@defer` needs it. */
  toolSearch?: boolean | undefined;
} & CallSettings<T, Only> &
  Offer<Only> &
  FieldsOption<T> &
  NeededOptions<T, Only>;

export interface Api<T extends Toolset> {
  createTools: <Only extends NameOrGroup<T> = NameOrGroup<T>>(
    ...options: OptionsParameter<T, CreateToolsOptions<T, Only>>
  ) => SdkTools<T>;
}

type Options = CreateToolsOptions<AnyTools>;

export function bind<T extends Toolset>(
  catalogTable: ToolTable,
  catalog: readonly CatalogTool[],
): Api<T> {
  function createTools(options: Options = {}): SdkTools<AnyTools> {
    const table = withExtraTools(catalogTable, options.extraTools);
    const offered = new Set(offeredNames(table, options.only));
    const tools = offeredTools({ ...options, table, offered }, catalog, {
      nameOf: ({ name }) => name,
      envelope: ({ heading, schema }) => ({ ...heading, inputSchema: schema }),
    });
    return Object.fromEntries(
      tools.map((tool) => [tool.name, createTool(table, tool, options)]),
    ) as SdkTools<AnyTools>;
  }
  return { createTools } as unknown as Api<T>;
}

function createTool(
  table: ToolTable,
  { name, inputSchema, outputSchema, ...described }: CatalogTool,
  options: Options,
): object {
  const entry = table.get(name)!;
  const common = {
    ...(entry.defer && options.toolSearch && { deferLoading: true }),
    ...((entry.readonly || entry.idempotent) && { replay: "safe" }),
    ...described,
    inputSchema: sdkSchema(inputSchema, (raw) =>
      parseToStore(entry, raw, options),
    ),
    ...((outputSchema ?? entry.external) && {
      outputSchema: sdkSchema(outputSchema ?? {}, asItIs),
    }),
    needsApproval: entry.approval === true && !options.approve,
  };
  if (entry.external) {
    // The browser gets the call before any check of ours could refuse it.
    if (entry.approval) {
      throw new Error(
        `The AI SDK cannot hold ${name} back for approval, since it runs elsewhere. Leave it out, or ask for approval where it runs.`,
      );
    }
    return {
      ...common,
      toModelOutput: ({ output }: { output: unknown }) =>
        receiveOutput(table, name, output, options),
    };
  }
  return {
    ...common,
    async execute(input: unknown, sdkCall: SdkCall) {
      const result = await runCall(table, name, input, sdkCall, options);
      if (result.ok === false) throw toError(result.error);
      return storable(result.value, entry.result);
    },
    toModelOutput: ({ output }: { output: unknown }) =>
      toModelOutput(renderValue(restore(output), verbatim, options)),
  };
}

/** The SDK starts a step's calls at once, each with the same `messages`. */
const steps = /* @__PURE__ */ new WeakMap<object, CallQueue>();

function runCall(
  table: ToolTable,
  name: string,
  input: unknown,
  { toolCallId: id, messages, abortSignal: signal }: SdkCall,
  options: Options,
): Promise<ToolResult<AnyTools>> {
  const queue = steps.get(messages) ?? new CallQueue();
  if (messages) steps.set(messages, queue);
  const fromHistory = (call: ParsedCall<AnyTools>) => {
    if (isApprovedIn(messages, call)) return true;
    throw new Error(
      `${name} needs approval: have toolApproval give "user-approval" for it, or decide with createTools({ approve }).`,
    );
  };
  const approve = options.approve ?? fromHistory;
  const call = { id, name, arguments: input };
  return queue.add(table, call, { ...options, approve, signal });
}

/** Checks what a browser sent, each time that the history goes to the model. */
async function receiveOutput(
  table: ToolTable,
  name: string,
  output: unknown,
  options: Options,
): Promise<ModelOutput> {
  const entry = table.get(name)!;
  try {
    const value = await checkExternal(entry, output, options);
    return toModelOutput(renderValue(value, entry.result, options));
  } catch (cause) {
    const { message } = threw({ id: "", name }, cause).error;
    return { type: "error-text", value: message };
  }
}

function asItIs(value: unknown): Parsed<unknown> {
  return { ok: true, value, repairs: [] };
}

/**
 * Validates to repaired JSON, because the SDK writes a call's input back into
 * the history, where a `bigint` or a `Map` would not survive. What a schema
 * transforms is stored as it was sent, since it is parsed again on a resume.
 */
function parseToStore(
  entry: ToolEntry,
  raw: unknown,
  options: Options,
): Parsed<unknown> | Promise<Parsed<unknown>> {
  const decoded = decodeArguments(entry, raw, options);
  if (decoded.ok === false) return decoded;
  if (decoded.rules) return decoded.rules.store(decoded, toJson);
  const stored = { ...decoded, value: toJson(decoded.value) };
  // No dispatch stands between an external call and the browser.
  if (!entry.external || !entry.check) return stored;
  return Promise.resolve(entry.check(decoded.value)).then((checked) =>
    checked.ok === true ? stored : checked,
  );
}

function sdkSchema(
  schema: object,
  check: (raw: unknown) => Parsed<unknown> | Promise<Parsed<unknown>>,
): ToolSchema<unknown> {
  const verdict = (parsed: Parsed<unknown>) =>
    parsed.ok === false
      ? { success: false, error: toError(parsed.error) }
      : { success: true, value: parsed.value };
  // The SDK prefers its own form. Given only the standard one, it would close
  // every open object in the schema.
  const own = {
    [Symbol.for("vercel.ai.schema")]: true,
    jsonSchema: schema,
    validate(raw: unknown) {
      const parsed = check(raw);
      return "then" in parsed ? parsed.then(verdict) : verdict(parsed);
    },
  };
  return { ...own, ...toolSchema(schema, check) };
}

/** The SDK shows the model an error's message, and not its cause. */
function toError({ message, kind, cause }: ToolFailure): Error {
  const error = Object.assign(new Error(message), { kind });
  return Object.defineProperty(error, "cause", { value: cause });
}
