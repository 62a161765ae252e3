// Anthropic's Messages API.

import type {
  Adapter,
  Answer,
  Method,
  ObjectSchema,
} from "../../runtime/conversation/adapter.js";
import type { ContentPart } from "../../runtime/results/content.js";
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
import type { ResultPart } from "../../runtime/results/text.js";
import {
  defined,
  toolList,
  type CacheTtl,
  type Selection,
} from "../../runtime/conversation/selection.js";
import type { NameOrGroup } from "../../runtime/dispatch/needs.js";
import type { ToolFormat } from "../../runtime/dispatch/offer.js";
import type { Toolset, ToolTable } from "../../runtime/dispatch/table.js";
import type { Accumulator, Turn } from "../../runtime/conversation/turn.js";
import { withCache, type Cacheable } from "./cache.js";
import { alignCitations } from "./citations.js";
import {
  blocksOf,
  echoOf,
  nameOf,
  reader,
  type Block,
  type Message,
} from "./reader.js";
import { toolLoader, withoutStaleReferences } from "./tool-references.js";

export interface CatalogTool {
  name: string;
  description?: string;
  input_schema: ObjectSchema;
  strict?: boolean;
  input_examples?: Record<string, unknown>[];
  cache_control?: { type: "ephemeral"; ttl?: CacheTtl };
}

export interface ToolFields {
  tools: CatalogTool[];
  tool_choice?:
    | { type: "auto" | "any"; disable_parallel_tool_use?: boolean }
    | { type: "tool"; name: string; disable_parallel_tool_use?: boolean }
    | { type: "none" };
}

type ImageType = Extract<ContentPart, { type: "image" }>["mediaType"];

export type ResultBlock =
  | { type: "text"; text: string }
  | {
      type: "image";
      source: { type: "base64"; media_type: ImageType; data: string };
    }
  | {
      type: "document";
      source:
        | { type: "text"; media_type: "text/plain"; data: string }
        | { type: "base64"; media_type: "application/pdf"; data: string };
      title?: string;
      context?: string;
      citations: { enabled: true };
    };

export interface ResultMessage {
  role: "user";
  content: {
    type: "tool_result";
    tool_use_id: string;
    content: string | ResultBlock[];
    is_error?: true;
  }[];
}

type Sdk<Create> = { messages: { create: Create } };
type RequestFor<Client> = RequestOf<
  Client,
  At<At<Client, "messages">, "create">
>;
type AssistantMessage<Response> = {
  role: "assistant";
  content: OrUntyped<At<Response, "content">>;
};

export interface Api<T extends Toolset> extends Common<
  T,
  ToolFields,
  ResultMessage
> {
  parseResponse: <Response extends { content: readonly unknown[] }>(
    response: Response,
  ) => Turn<AssistantMessage<Response>>;
  createAccumulator: <Event = Untyped>(
    onEvent?: Listener<T>,
  ) => Accumulator<Event, AssistantMessage<At<Event, "message">>>;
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

interface Request extends Cacheable {
  tools?: Block[];
  container?: string | object | null;
  output_config?: { format?: unknown };
  output_format?: unknown;
  thread?: { type: string } | null;
  compaction?: unknown;
  tool_choice?: {
    type: string;
    name?: string;
    disable_parallel_tool_use?: boolean;
  };
}

const FORMAT: ToolFormat<Block> = {
  nameOf: ({ name }) => name,
  envelope: ({ heading, schema }) => ({ ...heading, input_schema: schema }),
};

export function bind<T extends Toolset>(
  table: ToolTable,
  catalog: CatalogTool[],
): Api<T> {
  function toolFields(selection: Selection, request: Request) {
    const searchable = request.tools?.some(({ type }) =>
      type?.startsWith("tool_search_tool"),
    );
    const tools = toolList<Block>(
      selection,
      catalog,
      request.tools,
      FORMAT,
      searchable,
    );
    const some = tools.length > 0 || undefined;
    return {
      ...withCache(selection.cache, request, some && tools),
      tool_choice: some && toolChoice(selection, request.tool_choice),
    };
  }

  const adapter: Adapter<Request, Message> = {
    catalog,
    history: (request) => request.messages ?? [],
    check: checkRequest,
    scan({ role, content }) {
      const blocks = blocksOf(content);
      if (role !== "assistant") {
        const settles = blocks.map((block) => block.tool_use_id);
        return { prompt: settles.includes(undefined), settles };
      }
      const calls = blocks
        .filter(({ type }) => type === "tool_use")
        .map((block) => ({
          id: block.id ?? "",
          name: nameOf(block),
          arguments: block.input,
          echo: echoOf(block),
        }));
      return { settles: "all", calls };
    },
    ownTools: ({ tools }) => tools?.map(FORMAT.nameOf),
    toolFields,
    conform: (messages, { output_config, output_format }) =>
      alignCitations(messages, !!(output_config?.format ?? output_format)),
    body(request, { selection, messages: history, stream, container }) {
      const { offered, table: known } = selection;
      // A toolset has members whose names only the server knows.
      const hasToolset = request.tools?.some(({ name }) => !name);
      const messages = withoutStaleReferences(
        history,
        (name) => offered.has(name) || (!!hasToolset && !known.has(name)),
      );
      return defined({
        ...request,
        messages,
        ...toolFields(selection, { ...request, messages }),
        container: inContainer(request.container, container),
        stream: stream || undefined,
      });
    },
    clientKey: "messages",
    send: (client: Sdk<Method>, body, { signal }) =>
      client.messages.create(body, { signal }),
    reader,
    toolLoader,
    answer: (results) => [{ role: "user", content: results.map(toolResult) }],
  };
  return bindConversation(adapter, table);
}

function checkRequest({ thread, compaction }: Request): void {
  if (thread?.type === "continue") {
    throw new Error(
      "run cannot continue a thread, which takes no tools. Leave out request.thread, and give the whole history.",
    );
  }
  if (compaction) {
    throw new Error(
      "A request with compaction gives a summary and never an answer. Send it with the client itself, or use context_management.",
    );
  }
}

/** Calls that the model's own code made can only be answered in its container. */
function inContainer(own: Request["container"], id: string | undefined) {
  if (!id) return own;
  return own && typeof own === "object" ? { ...own, id } : id;
}

function toolChoice(
  { choice, parallel, relaxed }: Selection,
  own: Request["tool_choice"],
) {
  let chosen = relaxed && own && own.type !== "none" ? { type: "auto" } : own;
  if (typeof choice === "object") chosen = { type: "tool", name: choice.name };
  else if (choice) chosen = { type: choice === "required" ? "any" : choice };
  const single = !(parallel ?? !own?.disable_parallel_tool_use);
  if (!single || chosen?.type === "none") return chosen;
  return { type: "auto", ...chosen, disable_parallel_tool_use: true };
}

function toolResult({
  id,
  ok,
  text,
  parts,
  echo,
}: Answer): ResultMessage["content"][number] {
  const content = parts?.map(resultBlock) ?? text;
  return {
    type: "tool_result",
    tool_use_id: id,
    ...echo,
    content,
    ...(!ok && { is_error: true }),
  };
}

function resultBlock(part: ResultPart): ResultBlock {
  if (part.type === "text") return { type: "text", text: part.text };
  if (part.type === "image") {
    const { mediaType: media_type, data } = part;
    return { type: "image", source: { type: "base64", media_type, data } };
  }
  const isFile = part.type === "file";
  return {
    type: "document",
    source: isFile
      ? { type: "base64", media_type: part.mediaType, data: part.data }
      : { type: "text", media_type: "text/plain", data: part.text },
    ...(part.title && { title: part.title }),
    ...(!isFile && part.source && { context: part.source }),
    citations: { enabled: true },
  };
}
