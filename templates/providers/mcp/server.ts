// Attaches tools to the official MCP SDK by its shape, without importing it.
import type { ToolCall } from "../../runtime/dispatch/calls.js";
import { pendingCalls } from "../../runtime/dispatch/dispatch.js";
import {
  offeredNames,
  toolName,
  unknownTool,
} from "../../runtime/dispatch/lookup.js";
import type {
  AnyTools,
  DispatchOptions,
  ParsedCall,
} from "../../runtime/dispatch/options.js";
import type { Signal } from "../../runtime/decode/platform.js";
import { toJson } from "../../runtime/results/json.js";
import { toolSchema } from "../../runtime/decode/standard-schema.js";
import type { ToolTable } from "../../runtime/dispatch/table.js";

type Options = DispatchOptions<AnyTools>;
type Capabilities = { elicitation?: { form?: object; url?: object } };
type Answer = { action?: string };
type Params = { name: string; arguments?: unknown };

/** The SDK's `Server`, v2 or v1. */
export interface McpServerLike {
  assertCanSetRequestHandler(method: string): void;
  registerCapabilities(capabilities: { tools: Record<never, never> }): void;
}

interface Server extends McpServerLike {
  setRequestHandler(method: unknown, handler: unknown): void;
  getClientCapabilities(): Capabilities | undefined;
  elicitInput(params: object, options: object): Promise<Answer>;
}

interface McpServer {
  server: Server;
  registerTool(name: string, config: object, handler: unknown): void;
}

interface RequestV1 {
  requestId: string | number;
  signal: Signal;
}

interface RequestV2 {
  mcpReq: {
    id: string | number;
    signal: Signal;
    envelope?: { "io.modelcontextprotocol/clientCapabilities"?: Capabilities };
    inputResponses?: { approval?: Answer };
  };
}

interface Served {
  table: ToolTable;
  tools: readonly {
    name: string;
    inputSchema: object;
    outputSchema?: object;
  }[];
  answer(call: ToolCall, options: Options): Promise<object>;
}

/** A person is answering, so the SDK's one minute is too short. */
const APPROVAL_TIMEOUT = 600_000;
const INVALID_PARAMS = -32602;

export function register(
  target: McpServerLike | { server: McpServerLike },
  served: Served,
  options: Options,
): void {
  const server = ("server" in target ? target.server : target) as Server;
  const isV2 = "getNegotiatedProtocolVersion" in server;
  const names = new Set(offeredNames(served.table, options.only));
  const tools = served.tools.filter((tool) => names.has(tool.name));
  const handle = (params: Params, request: RequestV1 & RequestV2) =>
    (isV2 ? handleV2 : handleV1)(server, served, options, params, request);

  if (isV2 && "registerTool" in target) {
    for (const { name, inputSchema, outputSchema, ...config } of tools) {
      const schemas = {
        inputSchema: unchecked(inputSchema),
        outputSchema: outputSchema && unchecked(outputSchema),
      };
      (target as unknown as McpServer).registerTool(
        name,
        { ...config, ...schemas },
        (args: unknown, request: RequestV1 & RequestV2) =>
          handle({ name, arguments: args }, request),
      );
    }
    return;
  }

  // v1's `registerTool` takes only Zod, so here the tools take both requests.
  const on = (method: string, handler: unknown) => {
    server.assertCanSetRequestHandler(method);
    server.setRequestHandler(isV2 ? method : requestSchemaV1(method), handler);
  };
  server.registerCapabilities({ tools: {} });
  on("tools/list", () => ({ tools }));
  on("tools/call", ({ params }: { params: Params }, request: never) => {
    if (names.has(toolName(params.name))) return handle(params, request);
    const { message } = unknownTool(served.table, params.name, options.only);
    throw Object.assign(new Error(message), { code: INVALID_PARAMS });
  });
}

/** Asks by returning `input_required`, which the SDK adapts to older clients. */
function handleV2(
  server: Server,
  { table, answer }: Served,
  options: Options,
  params: Params,
  { mcpReq }: RequestV2,
): object {
  const call = toCall(mcpReq.id, params);
  const reply = mcpReq.inputResponses?.approval;
  const { elicitation } =
    mcpReq.envelope?.["io.modelcontextprotocol/clientCapabilities"] ??
    server.getClientCapabilities() ??
    {};
  // A client that names no mode takes forms.
  const canAsk = elicitation && (elicitation.form || !elicitation.url);
  const [pending] =
    canAsk && !options.approve && !reply
      ? pendingCalls(table, [call], options)
      : [];
  if (pending) {
    const approval = { method: "elicitation/create", params: form(pending) };
    return { resultType: "input_required", inputRequests: { approval } };
  }
  const approve = options.approve ?? (() => reply?.action === "accept");
  return answer(call, { ...options, approve, signal: mcpReq.signal });
}

function handleV1(
  server: Server,
  { answer }: Served,
  options: Options,
  params: Params,
  { requestId, signal }: RequestV1,
): object {
  const ask = async (call: ParsedCall<AnyTools>) => {
    const { action } = await server.elicitInput(form(call), {
      relatedRequestId: requestId,
      signal,
      timeout: APPROVAL_TIMEOUT,
    });
    return action === "accept";
  };
  const approve = options.approve ?? ask;
  return answer(toCall(requestId, params), { ...options, approve, signal });
}

function toCall(id: string | number, params: Params): ToolCall {
  return { id: String(id), name: params.name, arguments: params.arguments };
}

/** A form with no fields: accepting it is the approval. */
function form(call: ParsedCall<AnyTools>): object {
  const shown = JSON.stringify(toJson(call.arguments, [], Infinity), null, 2);
  return {
    mode: "form",
    message: `Allow ${call.name} to run with these arguments?\n${shown}`,
    requestedSchema: { type: "object", properties: {} },
  };
}

/** Only lists the schema: dispatch does the checks, repairs and wording. */
function unchecked(schema: object): object {
  return toolSchema(schema, (value) => ({ ok: true, value, repairs: [] }));
}

/** As much of a Zod schema as v1 reads. It checks `tools/call` on its own. */
function requestSchemaV1(method: string): object {
  return {
    shape: { method: { value: method } },
    safeParse: (data: unknown) => ({ success: true, data }),
  };
}
