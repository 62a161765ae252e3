import { parse } from "../decode/arguments.js";
import type { ArgumentLimits, Parsed, ToolCall, ToolResult } from "./calls.js";
import { dispatch, dispatchAll } from "./dispatch.js";
import { toolName, unknownTool } from "./lookup.js";
import type { AnyTools, DispatchOptions, OptionsParameter } from "./options.js";
import type { NameOf, Parser, Parsers, Toolset, ToolTable } from "./table.js";

export interface Core<T extends Toolset> {
  /** Checks and repairs a tool's arguments, given as JSON text or a value. */
  parseArguments: {
    <Name extends NameOf<T>>(
      name: Name,
      raw: unknown,
      limits?: ArgumentLimits,
    ): Parsed<T["arguments"][Name]>;
    // Any `string`, as a model sends it, but no misspelt literal.
    <Name extends string>(
      name: string extends Name ? Name : never,
      raw: unknown,
      limits?: ArgumentLimits,
    ): Parsed<T["arguments"][NameOf<T>]>;
  };
  /** Runs one call. Never rejects. */
  dispatch: (
    call: ToolCall,
    ...options: OptionsParameter<T, DispatchOptions<T>>
  ) => Promise<ToolResult<T>>;
  /** Runs a turn's calls, and gives their results in the same order. */
  dispatchAll: (
    calls: readonly ToolCall[],
    ...options: OptionsParameter<T, DispatchOptions<T>>
  ) => Promise<ToolResult<T>[]>;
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
  const bound: Core<AnyTools>["dispatch"] = (call, options) =>
    dispatch(getTable(), call, options);
  return bound as never;
}

export function bindDispatchAll<T extends Toolset>(
  getTable: () => ToolTable,
): Core<T>["dispatchAll"] {
  const bound: Core<AnyTools>["dispatchAll"] = (calls, options) =>
    dispatchAll(getTable(), calls, options);
  return bound as never;
}
