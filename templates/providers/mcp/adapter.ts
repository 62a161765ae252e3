import type { ToolCall, ToolResult } from "../../runtime/dispatch/calls.js";
import { dispatch } from "../../runtime/dispatch/dispatch.js";
import type {
  AnyTools,
  ContextOption,
  DispatchSettings,
  OptionsParameter,
  ResultLimits,
} from "../../runtime/dispatch/options.js";
import { toJson, type Json } from "../../runtime/results/json.js";
import {
  partText,
  renderResult,
  type ResultPart,
} from "../../runtime/results/text.js";
import type { Toolset, ToolTable } from "../../runtime/dispatch/table.js";
import { register, type McpServerLike } from "./server.js";

type ObjectSchema = {
  type: "object";
  properties?: Record<string, { [keyword: string]: Json }>;
  required?: string[];
  [keyword: string]: unknown;
};

export type CatalogTool = {
  name: string;
  title?: string;
  description?: string;
  inputSchema: ObjectSchema;
  outputSchema?: ObjectSchema;
  annotations?: {
    readOnlyHint?: boolean;
    destructiveHint?: boolean;
    idempotentHint?: boolean;
    openWorldHint?: boolean;
  };
};

type ContentBlock =
  | { type: "text"; text: string }
  | { type: "image"; data: string; mimeType: string }
  | {
      type: "resource";
      resource: { uri: string; mimeType: string; blob: string };
    };

export type CallToolResult = {
  content: ContentBlock[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
};

export type CallOptions<T extends Toolset> = DispatchSettings<T> &
  ResultLimits &
  ContextOption<T>;

/** The signal of each call comes from its request. */
export type RegisterOptions<T extends Toolset> = Omit<
  DispatchSettings<T>,
  "signal" | "parallel"
> &
  ResultLimits &
  ContextOption<T>;

export interface Api<T extends Toolset> {
  /** Answers the `params` of one `tools/call` request. Never rejects. */
  callTool: (
    params: { name: string; arguments?: unknown },
    ...options: OptionsParameter<T, CallOptions<T>>
  ) => Promise<CallToolResult>;
  /** Adds the tools to an `McpServer` or `Server` of the SDK, v2 or v1. */
  register: (
    server: McpServerLike | { server: McpServerLike },
    ...options: OptionsParameter<T, RegisterOptions<T>>
  ) => void;
}

/** Keeps a message under the 10 MB at which the SDK drops a stdio connection. */
const MAX_STRUCTURED_LENGTH = 3_000_000;

export function bind<T extends Toolset>(
  table: ToolTable,
  tools: readonly CatalogTool[],
  wrapped: readonly string[],
): Api<T> {
  function toCallResult(
    result: ToolResult<AnyTools>,
    limits?: ResultLimits,
  ): CallToolResult {
    const { text, parts } = renderResult(table, result, limits);
    const content = (parts ?? [{ type: "text", text }]).map(toBlock);
    if (result.ok === false) return { content, isError: true };
    const { name, value } = result;
    if (!tools.find((tool) => tool.name === name)?.outputSchema) {
      return { content };
    }
    // Clients refuse structured content that breaks the schema, as a cut would.
    const masks = table.get(name)?.result ?? [];
    let fits = true;
    const misfit = () => (fits = false);
    const json = toJson(value, masks, MAX_STRUCTURED_LENGTH, misfit) ?? null;
    const structured = wrapped.includes(name) ? { result: json } : json;
    const written = JSON.stringify(structured);
    if (
      fits &&
      written.startsWith("{") &&
      written.length <= MAX_STRUCTURED_LENGTH
    ) {
      return { content, structuredContent: JSON.parse(written) };
    }
    const note =
      "The call succeeded, but its result is too long for structured content, or does not fit the output schema.";
    return {
      content: [{ type: "text", text: note }, ...content],
      isError: true,
    };
  }

  const answer = async (call: ToolCall, options?: CallOptions<AnyTools>) =>
    toCallResult(await dispatch(table, call, options), options);
  const api: Api<AnyTools> = {
    callTool: (params, options) =>
      answer(
        { id: "", name: params.name, arguments: params.arguments },
        options,
      ),
    register: (server, options) =>
      register(server, { table, tools, answer }, options ?? {}),
  };
  return api as unknown as Api<T>;
}

function toBlock(part: ResultPart): ContentBlock {
  if (!("data" in part)) return { type: "text", text: partText(part) };
  const { data, mediaType: mimeType } = part;
  if (part.type === "image") return { type: "image", data, mimeType };
  const uri = `attachment:${encodeURIComponent(part.title)}`;
  return { type: "resource", resource: { uri, mimeType, blob: data } };
}
