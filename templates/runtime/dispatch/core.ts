import { parse } from "../decode/arguments.js";
import type { SchemaRow } from "../decode/standard-schema.js";
import { exportTools, type AsToolsOptions } from "./extra/as-tools.js";
import type { ExtraTool } from "./extra/extra-tools.js";
import type { McpClientLike, McpToolsOptions } from "./extra/mcp-tools.js";
import type { Tracer, TracingOptions } from "./tracing.js";
import type { ArgumentLimits, Parsed, ToolCall, ToolResult } from "./calls.js";
import { dispatch, dispatchAll } from "./dispatch.js";
import { toolName, unknownTool } from "./lookup.js";
import type { NameOrGroup, OptionsParameter } from "./needs.js";
import type { AnyOptions, DispatchOptions, MiddlewareWith } from "./options.js";
import type { NameOf, Parser, Parsers, Toolset, ToolTable } from "./table.js";

type ParseOptions<T extends Toolset> = ArgumentLimits & {
  choices?: Partial<T["choices"]> | undefined;
};

export interface Core<T extends Toolset> {
  /** Checks and repairs a tool's arguments, given as JSON text or a value. */
  parseArguments: {
    <Name extends NameOf<T>>(
      name: Name,
      raw: unknown,
      options?: ParseOptions<T>,
    ): Parsed<T["arguments"][Name]>;
    // Any `string`, as a model sends it, but no misspelt literal.
    <Name extends string>(
      name: string extends Name ? Name : never,
      raw: unknown,
      options?: ParseOptions<T>,
    ): Parsed<T["arguments"][NameOf<T>]>;
  };
  /** Runs one call. Never rejects. */
  dispatch: <Only extends NameOrGroup<T> = NameOrGroup<T>>(
    call: ToolCall,
    ...options: OptionsParameter<T, DispatchOptions<T, Only>>
  ) => Promise<ToolResult<T>>;
  /** Runs a turn's calls, and gives their results in the same order. */
  dispatchAll: <Only extends NameOrGroup<T> = NameOrGroup<T>>(
    calls: readonly ToolCall[],
    ...options: OptionsParameter<T, DispatchOptions<T, Only>>
  ) => Promise<ToolResult<T>[]>;
  asTools: <Only extends NameOrGroup<T> = NameOrGroup<T>>(
    ...options: OptionsParameter<T, AsToolsOptions<T, Only>>
  ) => ExtraTool[];
  mcpTools: (
    client: McpClientLike,
    options?: McpToolsOptions,
  ) => Promise<ExtraTool[]>;
  tracing: (
    tracer: Tracer,
    options?: TracingOptions,
  ) => MiddlewareWith<T, unknown>;
}

// Bound one by one, so that a bundler can drop what is not used. The table is
// read on use: a tool's file that imports `content` loads the index before it.

export function bindParse<T extends Toolset>(
  parsers: Parsers,
): Core<T>["parseArguments"] {
  let lastName: string | undefined;
  let entry: Parser | undefined;
  return ((
    name: string,
    raw: unknown,
    limits?: ArgumentLimits,
  ): Parsed<unknown> => {
    if (name !== lastName) {
      entry = parsers.get(name) ?? parsers.get(toolName(String(name)));
      lastName = name;
    }
    if (entry) return parse(entry, raw, limits);
    return { ok: false, error: unknownTool(parsers, String(name)) };
  }) as never;
}

export function bindDispatch<T extends Toolset>(
  getTable: () => ToolTable,
): Core<T>["dispatch"] {
  const bound = (call: ToolCall, options?: AnyOptions) =>
    dispatch(getTable(), call, options);
  return bound as never;
}

export function bindDispatchAll<T extends Toolset>(
  getTable: () => ToolTable,
): Core<T>["dispatchAll"] {
  const bound = (calls: ToolCall[], options?: AnyOptions) =>
    dispatchAll(getTable(), calls, options);
  return bound as never;
}

export function bindAsTools<T extends Toolset>(
  getTable: () => ToolTable,
  rows: readonly SchemaRow[],
): Core<T>["asTools"] {
  const bound = (options?: AnyOptions) =>
    exportTools(getTable(), rows, options);
  return bound as never;
}
