import { withExtraTools } from "../../runtime/dispatch/extra/extra-tools.js";
import type {
  NameOrGroup,
  OptionsParameter,
} from "../../runtime/dispatch/needs.js";
import type {
  AnyTools,
  DispatchOptions,
} from "../../runtime/dispatch/options.js";
import type { Toolset, ToolTable } from "../../runtime/dispatch/table.js";
import { inOrder, toCall, type HostOptions } from "./calls.js";
import type { CallParams, CallToolResult, CatalogTool } from "./protocol.js";
import { toCallResult, type MessageLimits } from "./results.js";
import {
  register,
  type McpServerLike,
  type RegisterOptions,
} from "./server.js";

export type CallOptions<T extends Toolset, Only = NameOrGroup<T>> = {
  /** Whose call it is, for the order of writes. By default, the `context` object's. */
  clientId?: string | undefined;
} & DispatchOptions<T, Only> &
  HostOptions &
  MessageLimits;

export interface Api<T extends Toolset> {
  callTool: <Only extends NameOrGroup<T> = NameOrGroup<T>>(
    params: CallParams,
    ...options: OptionsParameter<T, CallOptions<T, Only>>
  ) => Promise<CallToolResult>;
  register: <Only extends NameOrGroup<T> = NameOrGroup<T>>(
    server: McpServerLike | { server: McpServerLike },
    ...options: OptionsParameter<T, RegisterOptions<T, Only>>
  ) => void;
}

export function bind<T extends Toolset>(
  table: ToolTable,
  tools: readonly CatalogTool[],
  wrapped: readonly string[],
): Api<T> {
  const served = { table, tools, wrapped };

  async function callTool(
    params: CallParams,
    options: CallOptions<AnyTools> = {},
  ): Promise<CallToolResult> {
    const own = { ...served, table: withExtraTools(table, options.extraTools) };
    const call = toCall(own, params, options);
    const client = options.clientId ?? options.context ?? served;
    const result = await inOrder(client, async (queue) => ({
      reply: queue.add(own.table, call, options),
    }));
    return toCallResult(served, result, options);
  }

  return {
    callTool,
    register: (server: McpServerLike, options?: RegisterOptions<AnyTools>) =>
      register(server, served, options ?? {}),
  } as unknown as Api<T>;
}
