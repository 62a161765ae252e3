// Attaches tools to the official MCP SDK by its shape, without importing it.
import { toolSchema } from "../../runtime/decode/standard-schema.js";
import type { ToolResult } from "../../runtime/dispatch/calls.js";
import { emit } from "../../runtime/dispatch/events.js";
import {
  withExtraTools,
  type ExtraTool,
} from "../../runtime/dispatch/extra/extra-tools.js";
import { threw } from "../../runtime/dispatch/failures.js";
import {
  offeredNames,
  toolName,
  unknownTool,
} from "../../runtime/dispatch/lookup.js";
import type {
  ChoicesFor,
  ChoicesOption,
  ContextFor,
  ContextOption,
  NameOrGroup,
} from "../../runtime/dispatch/needs.js";
import {
  offeredTools,
  type FieldsOption,
  type Offered,
} from "../../runtime/dispatch/offer.js";
import type {
  AnyOptions,
  AnyTools,
  CallSettings,
} from "../../runtime/dispatch/options.js";
import { prepare } from "../../runtime/dispatch/prepare.js";
import type { Toolset, ToolTable } from "../../runtime/dispatch/table.js";
import type { SearchOptions } from "../../runtime/search/search-tool.js";
import {
  askClient,
  asksByResult,
  inputRequired,
  type Asking,
} from "./approval.js";
import { inOrder, toCall, type HostOptions } from "./calls.js";
import type { CallParams, CatalogTool } from "./protocol.js";
import {
  credentialOf,
  isOverHttp,
  progressSender,
  toRequest,
  type McpRequest,
  type SdkRequest,
} from "./request.js";
import { toCallResult, type MessageLimits, type Served } from "./results.js";
import { unwrapCall, withSearch, type Finds } from "./search.js";

/** A value, or a function that finds it for each request. */
export type PerRequest<Value> =
  Value | ((request: McpRequest) => Value | Promise<Value>);

/** The signal of each call comes from its request. */
export type RegisterOptions<T extends Toolset, Only = NameOrGroup<T>> = {
  /** The catalog's tools and groups to serve. All of them by default. */
  only?: PerRequest<readonly Only[]> | undefined;
  /** Tools known only at run time, served beside those within `only`. */
  extraTools?: PerRequest<readonly ExtraTool[]> | undefined;
  /** Tells clients apart where there is no session. Each one's writes keep their order. */
  clientId?: ((request: McpRequest) => string | undefined) | undefined;
} & CallSettings<T, Only> &
  FieldsOption<T> &
  HostOptions &
  SearchOptions &
  MessageLimits &
  ContextOption<ContextFor<T, Only>, PerRequest<ContextFor<T, Only>>> &
  ChoicesOption<ChoicesFor<T, Only>, PerRequest<ChoicesFor<T, Only>>>;

type Registered = RegisterOptions<AnyTools>;
type Listing = Pick<AnyOptions, "only" | "choices" | "extraTools"> &
  FieldsOption<AnyTools> &
  SearchOptions;

/** The SDK's `Server`, v2 or v1. */
export interface McpServerLike {
  assertCanSetRequestHandler(method: string): void;
  registerCapabilities(capabilities: { tools: Record<never, never> }): void;
}

interface Server extends McpServerLike, Asking {
  setRequestHandler(method: unknown, handler: unknown): void;
  sendToolListChanged(): Promise<void>;
}

interface McpServer {
  registerTool(name: string, config: object, handler: unknown): void;
}

/** The options that decide what is listed. */
const LISTING = ["only", "choices", "extraTools"] as const;
const INVALID_PARAMS = -32602;

export function register(
  target: McpServerLike | { server: McpServerLike },
  served: Served,
  options: Registered,
): void {
  const server = ("server" in target ? target.server : target) as Server;
  const isV2 = "getNegotiatedProtocolVersion" in server;
  const isFixed =
    !options.search &&
    LISTING.every((key) => typeof options[key] !== "function");
  const fixed = isFixed ? listTools(served, options as Listing) : undefined;
  const finds: Finds = {
    names: new Set(),
    announce: () => server.sendToolListChanged().catch(() => undefined),
  };
  const findsOf = (sdk: SdkRequest) => (isStateless(sdk) ? undefined : finds);
  const handle = (params: CallParams, sdk: SdkRequest) =>
    answerCall(server, served, options, params, sdk, findsOf(sdk));

  if (fixed && isV2 && "registerTool" in target) {
    for (const { name, inputSchema, outputSchema, ...config } of fixed) {
      const schemas = {
        inputSchema: unchecked(inputSchema),
        outputSchema: outputSchema && unchecked(outputSchema),
      };
      (target as unknown as McpServer).registerTool(
        name,
        { ...config, ...schemas },
        (args: unknown, sdk: SdkRequest) =>
          handle({ name, arguments: args }, sdk),
      );
    }
    return;
  }

  // `registerTool` takes only Zod on v1, and gives every request the same list.
  const on = (method: string, handler: unknown) => {
    server.assertCanSetRequestHandler(method);
    server.setRequestHandler(isV2 ? method : requestSchemaV1(method), handler);
  };
  server.registerCapabilities({
    tools: options.search ? { listChanged: true } : {},
  });
  on("tools/list", async (_: unknown, sdk: SdkRequest) => {
    if (fixed) return { tools: fixed };
    try {
      const listing = await optionsFor(toRequest(sdk), options, LISTING);
      return { tools: listTools(served, listing, findsOf(sdk)) };
    } catch (cause) {
      const failed = threw({ id: "", name: "tools/list" }, cause);
      throw new Error(reported(failed, options).error.message);
    }
  });
  on("tools/call", ({ params }: { params: CallParams }, sdk: SdkRequest) =>
    handle(params, sdk),
  );
}

/** Calls those of the named options that are functions of the request. */
async function optionsFor(
  request: McpRequest,
  options: Registered,
  keys: readonly (keyof Registered)[],
): Promise<AnyOptions> {
  const found: Record<string, unknown> = { ...options };
  const find = async (key: string) => {
    const given = found[key];
    if (typeof given !== "function") return;
    found[key] = await given(request);
    // A lookup that finds no user must not open every tool.
    if (key === "only") found[key] ??= [];
  };
  await Promise.all(keys.map(find));
  return found;
}

/** MCP has no way to hand a call to someone else, so `@external` tools stay out. */
function servedTable(table: ToolTable, extraTools: Listing["extraTools"]) {
  const rows = [...withExtraTools(table, extraTools)];
  return new Map(rows.filter(([, entry]) => !entry.external));
}

function offer(served: Served, listing: Listing, finds?: Finds): Offered {
  const table = servedTable(served.table, listing.extraTools);
  const offered = new Set(offeredNames(table, listing.only));
  return withSearch(
    { ...listing, table, offered },
    served.tools,
    listing,
    finds,
  );
}

function listTools(
  served: Served,
  listing: Listing,
  finds?: Finds,
): CatalogTool[] {
  const offered = offer(served, listing, finds);
  const { table } = offered;
  return offeredTools(offered, served.tools, {
    nameOf: ({ name }) => name,
    envelope({ heading, schema }) {
      const { readonly, destructive, idempotent } = table.get(heading.name)!;
      const annotations = {
        ...(readonly && { readOnlyHint: true }),
        ...(destructive && { destructiveHint: true }),
        ...(idempotent && { idempotentHint: true }),
      };
      return { ...heading, inputSchema: schema, annotations };
    },
  });
}

function answerCall(
  server: Server,
  served: Served,
  registered: Registered,
  sent: CallParams,
  sdk: SdkRequest,
  finds: Finds | undefined,
): Promise<object> {
  const params = registered.search && !finds ? unwrapCall(sent) : sent;
  const request = toRequest(sdk);
  const client =
    registered.clientId?.(request) ??
    (isStateless(sdk) ? credentialOf(request) : server);
  const limits = {
    maxResultLength: registered.maxResultLength,
    maxResultBytes:
      registered.maxResultBytes ?? (isOverHttp(sdk) ? Infinity : undefined),
  };
  // Started at once, so that one call's lookups do not wait for another's.
  const finding = optionsFor(request, registered, [...LISTING, "context"])
    .then((found) => ({
      found,
      table: offer(served, found, finds).table,
    }))
    .catch((cause) => threw({ id: "", name: params.name }, cause));

  return inOrder<object>(client, async (queue) => {
    const outcome = await finding;
    if ("error" in outcome) {
      const failed = reported(outcome, registered);
      return { reply: toCallResult(served, failed, limits) };
    }
    const { found, table } = outcome;
    if (!offeredNames(table, found.only).includes(toolName(params.name))) {
      const { message } = unknownTool(table, params.name, found.only);
      throw Object.assign(new Error(message), { code: INVALID_PARAMS });
    }
    const call = toCall({ ...served, table }, params, registered);
    const progress = progressSender(sdk);
    const options: AnyOptions = {
      ...found,
      signal: request.signal,
      approve: found.approve ?? ((parsed) => askClient(server, sdk, parsed)),
      onEvent(event) {
        if (event.type === "progress") progress.send(event.value);
        return found.onEvent?.(event);
      },
    };
    const mustAsk =
      !found.approve &&
      table.get(toolName(params.name))?.approval &&
      asksByResult(server, sdk);
    const prepared = mustAsk ? await prepare(table, call, options) : undefined;
    if (prepared?.ok) return { reply: inputRequired(prepared.call) };
    const reply = queue
      .add(table, call, options, prepared)
      .then(async (result) => {
        await progress.sent();
        return toCallResult(served, result, limits);
      });
    return { reply };
  });
}

const isStateless = (sdk: SdkRequest): boolean =>
  isOverHttp(sdk) && !sdk.sessionId;

/** Lets `onEvent` log an exception that the client is not shown. */
function reported<Result extends ToolResult<AnyTools>>(
  result: Result,
  { onEvent }: Registered,
): Result {
  emit(onEvent, { type: "result", id: result.id, name: result.name, result });
  return result;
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
