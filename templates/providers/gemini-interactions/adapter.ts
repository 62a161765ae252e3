// Gemini's Interactions API.

import type {
  Adapter,
  Method,
  ObjectSchema,
  Step,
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
import { partText, type ResultPart } from "../../runtime/results/text.js";
import {
  defined,
  toolList,
  type Selection,
} from "../../runtime/conversation/selection.js";
import type { NameOrGroup } from "../../runtime/dispatch/needs.js";
import type { ToolFormat } from "../../runtime/dispatch/offer.js";
import type { Toolset, ToolTable } from "../../runtime/dispatch/table.js";
import type { Accumulator, Turn } from "../../runtime/conversation/turn.js";
import { CONTENT, reader, type Content, type Message } from "./reader.js";

export interface CatalogTool {
  type: "function";
  name: string;
  description?: string;
  parameters: ObjectSchema;
}

export interface ToolFields {
  tools: CatalogTool[];
  generation_config?: {
    tool_choice:
      | "auto"
      | "any"
      | "none"
      | { allowed_tools: { mode: "any"; tools: string[] } };
  };
}

export type ResultContent =
  | { type: "text"; text: string }
  | { type: "image"; mime_type: string; data: string }
  | { type: "document"; mime_type: "application/pdf"; data: string };

export interface ResultMessage {
  type: "function_result";
  call_id: string;
  name: string;
  result: string | ResultContent[];
  is_error?: true;
}

type Sdk<Create> = { interactions: { create: Create } };
type RequestFor<Client> = RequestOf<
  Client,
  At<At<Client, "interactions">, "create">
>;
type Steps<Input> = Input extends readonly unknown[]
  ? { type: "user_input" } extends Input[number]
    ? Input[number]
    : never
  : never;

export interface Api<T extends Toolset> extends Common<
  T,
  ToolFields,
  ResultMessage
> {
  parseResponse: <Response extends { steps?: readonly unknown[] | undefined }>(
    response: Response,
  ) => Turn<OrUntyped<Item<At<Response, "steps">>>>;
  createAccumulator: <Event = Untyped>(
    onEvent?: Listener<T>,
  ) => Accumulator<Event, OrUntyped<At<Event, "step">>>;
  run: <
    Client extends Sdk<SdkMethod> | Send,
    Only extends NameOrGroup<T> = NameOrGroup<T>,
    Name extends keyof T["answers"] = never,
    Search extends SearchSetting = false,
  >(
    options: RunOptions<T, Client, RequestFor<Client>, Only, Name, Search>,
  ) => Promise<
    Outcome<T, OrUntyped<Steps<At<RequestFor<Client>, "input">>>, Name, Search>
  >;
}

type Choice = string | { allowed_tools?: { mode?: string; tools?: string[] } };

interface Request {
  input?: string | Content | Content[] | Message[];
  tools?: { type: string; name?: string }[];
  generation_config?: { tool_choice?: Choice };
  previous_interaction_id?: string;
  store?: boolean;
}

const FORMAT: ToolFormat<{ type: string; name?: string }> = {
  nameOf: ({ name }) => name,
  envelope: ({ heading, schema }) => ({
    type: "function",
    ...heading,
    parameters: schema,
  }),
};

export function bind<T extends Toolset>(
  table: ToolTable,
  catalog: CatalogTool[],
): Api<T> {
  function toolFields(selection: Selection, request: Request) {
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
    const some = tools.length > 0 || undefined;
    const hasBuiltIns = tools.some(({ type }) => type !== "function");
    const config = defined({
      ...request.generation_config,
      tool_choice:
        some &&
        toolChoice(
          selection,
          request.generation_config?.tool_choice,
          hasBuiltIns,
        ),
    });
    return {
      tools: some && tools,
      generation_config: Object.keys(config).length > 0 ? config : undefined,
    };
  }

  const adapter: Adapter<Request, Message> = {
    catalog,
    history({ input = [] }) {
      const list =
        typeof input === "string"
          ? [{ type: "text", text: input }]
          : [input].flat();
      const isContent = CONTENT.test(list[0]?.type ?? "");
      return isContent ? [{ type: "user_input", content: list }] : list;
    },
    scan({ type, id = "", name = "", call_id, arguments: args }) {
      if (type === "function_result") return { settles: [call_id] };
      if (type !== "function_call") return { prompt: type === "user_input" };
      return { calls: [{ id, name, arguments: args }] };
    },
    ownTools: ({ tools }) =>
      tools?.filter(({ type }) => type === "function").map(FORMAT.nameOf),
    toolFields,
    body: (request, step) =>
      defined({
        ...request,
        ...toolFields(step.selection, request),
        ...unsent(request, step),
        ...(step.token && { continuation_token: step.token }),
        stream: step.stream || undefined,
      }),
    clientKey: "interactions",
    send: (client: Sdk<Method>, body, { signal }) =>
      client.interactions.create(body, signal && { signal }),
    reader,
    answer: (results) =>
      results.map(({ id, name, ok, text, parts }): ResultMessage => ({
        type: "function_result",
        call_id: id,
        name,
        result: parts?.map(resultContent) ?? text,
        ...(!ok && { is_error: true }),
      })),
  };
  return bindConversation(adapter, table);
}

function toolChoice(
  { choice, relaxed }: Selection,
  own: Choice | undefined,
  hasBuiltIns: boolean,
): Choice | undefined {
  if (typeof choice === "object")
    return { allowed_tools: { mode: "any", tools: [choice.name] } };
  if (choice === "required") return "any";
  if (choice === "none") return choice;
  if (!relaxed && !choice) return own;
  // "auto" is refused beside built-in tools, and no mode means the same.
  if (typeof own === "object") {
    const { mode, ...subset } = own.allowed_tools ?? {};
    return mode === "any" ? { allowed_tools: subset } : own;
  }
  if (own && own !== "any" && !(choice && own === "none")) return own;
  return relaxed || hasBuiltIns ? undefined : choice;
}

/** A server that keeps the conversation is sent only what it lacks. */
function unsent(request: Request, step: Step<Message>) {
  const { messages, stored, token, pausedId } = step;
  if (token && pausedId && request.store !== false)
    return { input: undefined, previous_interaction_id: pausedId };
  if (
    !request.previous_interaction_id ||
    request.store === false ||
    !stored?.id
  ) {
    return { input: messages };
  }
  return {
    input: messages.slice(stored.length),
    previous_interaction_id: stored.id,
  };
}

function resultContent(part: ResultPart): ResultContent {
  if (!("data" in part)) return { type: "text", text: partText(part) };
  return part.type === "image"
    ? { type: "image", mime_type: part.mediaType, data: part.data }
    : { type: "document", mime_type: part.mediaType, data: part.data };
}
