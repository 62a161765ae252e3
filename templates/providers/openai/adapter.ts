// OpenAI's Chat Completions, and every server that is compatible with it.

import {
  flaggedText,
  type Adapter,
  type Method,
  type ObjectSchema,
} from "../../runtime/conversation/adapter.js";
import {
  bindConversation,
  type At,
  type Common,
  type Item,
  type Listener,
  type OrUntyped,
  type RequestOf,
  type SdkMethod,
  type Send,
  type Untyped,
} from "../../runtime/conversation/conversation.js";
import type {
  Outcome,
  RunOptions,
  SearchSetting,
} from "../../runtime/conversation/run-options.js";
import {
  defined,
  toolList,
  type Selection,
} from "../../runtime/conversation/selection.js";
import type { NameOrGroup } from "../../runtime/dispatch/needs.js";
import type { ToolFormat } from "../../runtime/dispatch/offer.js";
import type { Toolset, ToolTable } from "../../runtime/dispatch/table.js";
import type { Accumulator, Turn } from "../../runtime/conversation/turn.js";
import { called, reader, type Message } from "./reader.js";

export interface CatalogTool {
  type: "function";
  function: {
    name: string;
    description?: string;
    parameters: ObjectSchema;
    strict?: boolean;
  };
}

export interface ToolFields {
  tools: CatalogTool[];
  tool_choice?:
    | "auto"
    | "required"
    | "none"
    | { type: "function"; function: { name: string } };
  parallel_tool_calls?: boolean;
}

export interface AssistantMessage {
  role: "assistant";
  content: string | null;
  tool_calls?: {
    id: string;
    type: "function";
    function: { name: string; arguments: string };
  }[];
}

export interface ResultMessage {
  role: "tool";
  tool_call_id: string;
  content: string;
}

type Sdk<Create> = { chat: { completions: { create: Create } } };
type RequestFor<Client> = RequestOf<
  Client,
  At<At<At<Client, "chat">, "completions">, "create">
>;

export interface Api<T extends Toolset> extends Common<
  T,
  ToolFields,
  ResultMessage
> {
  parseResponse: <Response extends { choices: readonly unknown[] }>(
    response: Response,
  ) => Turn<OrUntyped<At<Item<Response["choices"]>, "message">>>;
  createAccumulator: <Event = Untyped>(
    onEvent?: Listener<T>,
  ) => Accumulator<Event, AssistantMessage>;
  run: <
    Client extends Sdk<SdkMethod> | Send,
    Only extends NameOrGroup<T> = NameOrGroup<T>,
    Name extends keyof T["answers"] = never,
    Search extends SearchSetting = false,
  >(
    options: RunOptions<T, Client, RequestFor<Client>, Only, Name, Search>,
  ) => Promise<
    Outcome<
      T,
      OrUntyped<Item<At<RequestFor<Client>, "messages">>>,
      Name,
      Search
    >
  >;
}

interface Request {
  messages?: Message[];
  tools?: { function?: { name: string } }[];
  tool_choice?: string | { allowed_tools?: object };
  parallel_tool_calls?: boolean;
  stream_options?: object | null;
}

const FORMAT: ToolFormat<{ function?: { name: string } }> = {
  nameOf: (tool) => tool.function?.name,
  envelope: ({ heading, schema }) => ({
    type: "function",
    function: { ...heading, parameters: schema, strict: false },
  }),
};

export function bind<T extends Toolset>(
  table: ToolTable,
  catalog: CatalogTool[],
): Api<T> {
  function toolFields(selection: Selection, request: Request) {
    const { choice, parallel, relaxed } = selection;
    const tools = toolList(selection, catalog, request.tools, FORMAT);
    const own = relaxed ? relax(request.tool_choice) : request.tool_choice;
    // An empty list is refused, and so are the other two without a list.
    const some = tools.length > 0 || undefined;
    return {
      tools: some && tools,
      tool_choice:
        some &&
        (typeof choice === "object"
          ? { type: "function", function: { name: choice.name } }
          : (choice ?? own)),
      parallel_tool_calls: some && (parallel ?? request.parallel_tool_calls),
    };
  }

  const adapter: Adapter<Request, Message> = {
    catalog,
    history: (request) => request.messages ?? [],
    scan({ role, tool_calls, tool_call_id }) {
      if (role === "tool") return { settles: [tool_call_id] };
      const calls = (tool_calls ?? []).map((wire) => ({
        id: wire.id ?? "",
        ...called(wire),
      }));
      return { prompt: role !== "assistant", settles: "all", calls };
    },
    ownTools: ({ tools }) => tools?.map(FORMAT.nameOf),
    toolFields,
    body(request, { selection, messages, stream }) {
      const own = request.stream_options;
      return defined({
        ...request,
        ...toolFields(selection, request),
        messages,
        stream: stream || undefined,
        stream_options:
          stream && own !== null ? { include_usage: true, ...own } : undefined,
      });
    },
    clientKey: "chat",
    send: (client: Sdk<Method>, body, { signal }) =>
      client.chat.completions.create(body, { signal }),
    // Groq checks a call itself, and answers a bad one with status 400.
    isMalformedCall: (error) => Object(error).code === "tool_use_failed",
    reader,
    answer: (results) =>
      results.map((result): ResultMessage => ({
        role: "tool",
        tool_call_id: result.id,
        content: flaggedText(result),
      })),
  };
  return bindConversation(adapter, table);
}

function relax(choice: Request["tool_choice"]) {
  if (!choice || choice === "none") return choice;
  if (typeof choice === "string" || !choice.allowed_tools) return "auto";
  return {
    ...choice,
    allowed_tools: { ...choice.allowed_tools, mode: "auto" },
  };
}
