// OpenAI's Responses API.

import {
  flaggedText,
  type Answer,
  type Adapter,
  type Method,
  type ObjectSchema,
  type Step,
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
  NOTHING,
  partText,
  type ResultPart,
} from "../../runtime/results/text.js";
import {
  defined,
  toolList,
  type Selection,
} from "../../runtime/conversation/selection.js";
import type { NameOrGroup } from "../../runtime/dispatch/needs.js";
import type { ToolFormat } from "../../runtime/dispatch/offer.js";
import type { Toolset, ToolTable } from "../../runtime/dispatch/table.js";
import type { Accumulator, Turn } from "../../runtime/conversation/turn.js";
import { calledName, echoOf, isCut, reader, type Message } from "./reader.js";

export interface CatalogTool {
  type: "function";
  name: string;
  description?: string;
  parameters: ObjectSchema;
  strict: boolean;
  output_schema?: { [keyword: string]: unknown };
}

export interface ToolFields {
  tools: CatalogTool[];
  tool_choice?:
    "auto" | "required" | "none" | { type: "function"; name: string };
  parallel_tool_calls?: boolean;
}

export type OutputPart =
  | { type: "input_text"; text: string }
  | { type: "input_image"; image_url: string }
  | { type: "input_file"; filename: string; file_data: string };

export interface ResultMessage {
  type: "function_call_output";
  call_id: string;
  output: string | OutputPart[];
}

type Sdk<Create> = { responses: { create: Create } };
type RequestFor<Client> = RequestOf<
  Client,
  At<At<Client, "responses">, "create">
>;
/** The SDK's output items are not input items, but its `instructions` are. */
type InputItem<Response> = OrUntyped<Item<At<Response, "instructions">>>;

export interface Api<T extends Toolset> extends Common<
  T,
  ToolFields,
  ResultMessage
> {
  parseResponse: <Response extends { output: readonly unknown[] }>(
    response: Response,
  ) => Turn<InputItem<Response>>;
  createAccumulator: <Event = Untyped>(
    onEvent?: Listener<T>,
  ) => Accumulator<Event, InputItem<At<Event, "response">>>;
  run: <
    Client extends Sdk<SdkMethod> | Send,
    Only extends NameOrGroup<T> = NameOrGroup<T>,
    Name extends keyof T["answers"] = never,
    Search extends SearchSetting = false,
  >(
    options: RunOptions<T, Client, RequestFor<Client>, Only, Name, Search>,
  ) => Promise<
    Outcome<T, OrUntyped<Item<At<RequestFor<Client>, "input">>>, Name, Search>
  >;
}

interface Request {
  input?: string | Message[];
  tools?: { type: string; name?: string }[];
  tool_choice?: string | { type: string };
  parallel_tool_calls?: boolean | null;
  previous_response_id?: string | null;
  conversation?: unknown;
  store?: boolean | null;
  include?: string[] | null;
}

const FORMAT: ToolFormat<{ type: string; name?: string }> = {
  nameOf: ({ name }) => name,
  envelope: ({ heading, schema }) => ({
    type: "function",
    ...heading,
    parameters: schema,
    strict: false,
  }),
};

export function bind<T extends Toolset>(
  table: ToolTable,
  catalog: CatalogTool[],
): Api<T> {
  function toolFields(selection: Selection, request: Request) {
    const { choice, parallel, relaxed } = selection;
    const searchable = request.tools?.some(
      ({ type }) => type === "tool_search",
    );
    const tools = toolList(
      selection,
      catalog,
      request.tools,
      FORMAT,
      searchable,
    );
    const own = relaxed ? relax(request.tool_choice) : request.tool_choice;
    const some = tools.length > 0 || undefined;
    return {
      tools: some && tools,
      tool_choice:
        some &&
        (typeof choice === "object"
          ? { type: "function", name: choice.name }
          : (choice ?? own)),
      parallel_tool_calls: some && (parallel ?? request.parallel_tool_calls),
    };
  }

  const adapter: Adapter<Request, Message> = {
    catalog,
    history: ({ input = [] }) =>
      typeof input === "string" ? [{ role: "user", content: input }] : input,
    scan(item) {
      const { type, role, call_id: id = "" } = item;
      if (/_output$|^mcp_approval_response$/.test(type ?? ""))
        return {
          settles: [item.call_id ?? item.approval_request_id ?? item.id],
        };
      if (type !== "function_call")
        return { prompt: role === "user", awaits: awaitedId(item) };
      return {
        calls: [
          {
            id,
            name: calledName(table, item),
            arguments: item.arguments,
            truncated: isCut(item),
            echo: echoOf(item),
          },
        ],
      };
    },
    ownTools: ({ tools }) =>
      tools?.filter(({ type }) => type === "function").map(FORMAT.nameOf),
    toolFields,
    body: (request, step) =>
      defined({
        ...request,
        ...toolFields(step.selection, request),
        ...unsent(request, step),
        include: included(request),
        stream: step.stream || undefined,
      }),
    clientKey: "responses",
    send: (client: Sdk<Method>, body, { signal }) =>
      client.responses.create(body, { signal }),
    reader,
    toolLoader: {
      load(answers, _found, fresh) {
        const tools = toolList(fresh, catalog, undefined, FORMAT);
        const added = { type: "additional_tools", role: "developer", tools };
        return tools.length > 0 ? [...answers, added] : answers;
      },
    },
    answer: (results) =>
      results.map((result): ResultMessage => ({
        type: "function_call_output",
        call_id: result.id,
        ...result.echo,
        output: result.parts?.map(outputPart) ?? outputText(result, catalog),
      })),
  };
  return bindConversation(adapter, table);
}

function relax(choice: Request["tool_choice"]) {
  if (!choice || choice === "none") return choice;
  const isSubset =
    typeof choice === "object" && choice.type === "allowed_tools";
  return isSubset ? { ...choice, mode: "auto" } : "auto";
}

/** A call of another kind than a function's, unless the server answers it. */
function awaitedId(item: Message): string | undefined {
  if (item.type === "mcp_approval_request") return item.id;
  const isServers =
    item.execution === "server" ||
    item.environment?.type === "container_reference" ||
    item.type === "clock_call";
  return item.type?.endsWith("_call") && !isServers ? item.call_id : undefined;
}

/** Reasoning that is not stored can only go back encrypted, which Azure does on request. */
function included({ store, include }: Request) {
  if (store !== false || include === null) return include ?? undefined;
  return [...new Set([...(include ?? []), "reasoning.encrypted_content"])];
}

/** A server that keeps the conversation is sent only what it lacks. */
function unsent(request: Request, { messages, stored }: Step<Message>) {
  if (request.conversation) {
    const length =
      stored?.length ?? messages.map(isOutput).lastIndexOf(true) + 1;
    return { input: messages.slice(length) };
  }
  if (!request.previous_response_id || request.store === false || !stored?.id) {
    return { input: messages };
  }
  return {
    input: messages.slice(stored.length),
    previous_response_id: stored.id,
  };
}

const CALLERS_ITEM =
  /^(function|custom_tool|computer|local_shell|apply_patch)_call_output$|^(mcp_approval_response|item_reference)$/;

/** Whether the server wrote the item, and so has stored it. */
function isOutput({ type = "", id, role }: Message): boolean {
  if (/_call$|^(program|reasoning)/.test(type)) return true;
  return (
    !!id && (role ? role === "assistant" : !!type && !CALLERS_ITEM.test(type))
  );
}

/** The model's program parses the output of a tool that has a schema for it. */
function outputText(result: Answer, catalog: CatalogTool[]): string {
  const { name, text, echo, isJson } = result;
  const needsJson =
    echo &&
    !isJson &&
    catalog.some((tool) => tool.name === name && tool.output_schema);
  if (!needsJson) return flaggedText(result);
  return text === NOTHING ? "null" : JSON.stringify({ error: text });
}

function outputPart(part: ResultPart): OutputPart {
  if (!("data" in part)) return { type: "input_text", text: partText(part) };
  const url = `data:${part.mediaType};base64,${part.data}`;
  if (part.type === "image") return { type: "input_image", image_url: url };
  const filename = `${part.title.replace(/\.pdf$/i, "")}.pdf`;
  return { type: "input_file", filename, file_data: url };
}
