// Amazon Bedrock's Converse API.

import type {
  Adapter,
  Answer,
  Method,
} from "../../runtime/conversation/adapter.js";
import { fromBase64, toBytes } from "../../runtime/decode/values/bytes.js";
import { cacheMarks } from "../../runtime/conversation/cache-marks.js";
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
import type { Json } from "../../runtime/results/json.js";
import { partText, type ResultPart } from "../../runtime/results/text.js";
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
import { alternating, withoutCitations, withoutStatus } from "./messages.js";
import { isClients, reader, type Block, type Message } from "./reader.js";

export interface CatalogTool {
  toolSpec: {
    name: string;
    description?: string;
    inputSchema: { json: { [keyword: string]: Json } };
    strict?: boolean;
  };
}

type CachePoint = { cachePoint: { type: "default"; ttl?: CacheTtl } };

export interface ToolFields {
  toolConfig: {
    tools: (CatalogTool | CachePoint)[];
    toolChoice?:
      { auto: object } | { any: object } | { tool: { name: string } };
  };
}

export type ResultBlock =
  | { text: string }
  | {
      image: {
        format: "png" | "jpeg" | "gif" | "webp";
        source: { bytes: Uint8Array };
      };
    }
  | { document: { format: "pdf"; name: string; source: { bytes: Uint8Array } } }
  | {
      searchResult: {
        source: string;
        title: string;
        content: { text: string }[];
        citations: { enabled: true };
      };
    };

export interface ResultMessage {
  role: "user";
  content: {
    toolResult: { toolUseId: string; content: ResultBlock[]; status?: "error" };
  }[];
}

/** The SDK's stream events name no message type. These are its usual blocks. */
export interface AssistantMessage {
  role: "assistant";
  content: (
    | { text: string }
    | { toolUse: { toolUseId: string; name: string; input: Json } }
    | {
        reasoningContent:
          | { reasoningText: { text: string; signature?: string } }
          | { redactedContent: Uint8Array };
      }
  )[];
}

type Sdk<Converse> = { converse: Converse; converseStream: Converse };
type RequestFor<Client> = RequestOf<Client, At<Client, "converse">>;

export interface Api<T extends Toolset> extends Common<
  T,
  ToolFields,
  ResultMessage
> {
  parseResponse: <Response extends { stopReason: unknown }>(
    response: Response,
  ) => Turn<OrUntyped<At<At<Response, "output">, "message">>>;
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
  modelId?: string;
  messages?: Message[];
  system?: Block[];
  outputConfig?: { textFormat?: object };
  toolConfig?: { tools?: Block[]; toolChoice?: object };
}

/** A history with calls in it is refused unless some tool is on offer. */
function placeholder(): CatalogTool {
  return {
    toolSpec: {
      name: "no_tools_available",
      description: "Never call this.",
      inputSchema: { json: { type: "object", properties: {} } },
    },
  };
}

const FORMAT: ToolFormat<Block> = {
  nameOf: ({ toolSpec }) => toolSpec?.name,
  envelope: ({ heading, schema }) => ({
    toolSpec: { ...heading, inputSchema: { json: schema } },
  }),
};

export function bind<T extends Toolset>(
  table: ToolTable,
  catalog: CatalogTool[],
): Api<T> {
  function toolFields(selection: Selection, request: Request) {
    const { modelId = "", system = [], messages = [], toolConfig } = request;
    const toolChoice = choose(selection, toolConfig?.toolChoice);
    const tools = toolList<Block>(
      selection,
      catalog,
      toolConfig?.tools,
      FORMAT,
    );
    const blocks = messages.flatMap(({ content }) => content);
    if (tools.every((tool) => tool.cachePoint)) tools.length = 0;
    if (tools.length === 0 && blocks.some((block) => block.toolUse))
      tools.push(placeholder());
    const earlier = [...messages];
    const last = earlier.pop();
    // Nova refuses a mark among the tools, and an ARN may stand for Nova.
    const marksTools = /claude/i.test(modelId) || !/nova|^arn:/i.test(modelId);
    const onTools = marksIn(tools);
    const marks = cacheMarks(selection.cache, {
      tools: (marksTools ? tools : onTools).length > 0 ? onTools : undefined,
      system: system.length > 0 ? marksIn(system) : undefined,
      earlierMessages: marksIn(earlier.flatMap(({ content }) => content)),
      lastMessage: last && marksIn(last.content),
    });
    if (marks.tools) tools.push(cachePoint(marks.tools));
    return {
      toolConfig: tools.length > 0 ? defined({ tools, toolChoice }) : undefined,
      ...(marks.system && { system: [...system, cachePoint(marks.system)] }),
      ...(marks.lastMessage &&
        last?.role === "user" && {
          messages: [
            ...earlier,
            {
              ...last,
              content: [...last.content, cachePoint(marks.lastMessage)],
            },
          ],
        }),
    };
  }

  const adapter: Adapter<Request, Message> = {
    catalog,
    history: (request) => withBytes(request.messages ?? []) as Message[],
    scan({ role, content }) {
      if (role !== "assistant") {
        const settles = content.map((block) => block.toolResult?.toolUseId);
        return {
          prompt: content.some(
            (block) => !block.toolResult && !block.cachePoint,
          ),
          settles,
        };
      }
      const calls = content.flatMap(({ toolUse: use }) =>
        use && isClients(use)
          ? {
              id: use.toolUseId ?? "",
              name: use.name ?? "",
              arguments: use.input,
            }
          : [],
      );
      return { settles: "all", calls };
    },
    ownTools: ({ toolConfig }) => toolConfig?.tools?.map(FORMAT.nameOf),
    toolFields,
    body(request, { selection, messages }) {
      const takesStatus = /claude|nova/i.test(request.modelId ?? "");
      let history = takesStatus ? messages : messages.map(withoutStatus);
      if (request.outputConfig?.textFormat)
        history = history.map(withoutCitations);
      const whole = { ...request, messages: alternating(history) };
      return defined({
        ...whole,
        ...toolFields(selection, whole),
        stream: undefined,
      });
    },
    clientKey: "converse",
    send: (client: Sdk<Method>, body, { stream, signal }) =>
      client[stream ? "converseStream" : "converse"](body, {
        abortSignal: signal,
      }),
    reader,
    answer: (results) => [{ role: "user", content: results.map(toolResult) }],
    lacksNone: true,
  };
  return bindConversation(adapter, table);
}

function choose({ choice, relaxed }: Selection, own: object | undefined) {
  if (choice === "none") {
    throw new Error(
      'Bedrock has no choice "none". Offer no tools, with only: [].',
    );
  }
  if (typeof choice === "object") return { tool: { name: choice.name } };
  if (choice) return choice === "required" ? { any: {} } : { auto: {} };
  return relaxed ? undefined : own;
}

function marksIn(blocks: Block[]): CacheTtl[] {
  return blocks.flatMap(({ cachePoint: mark }) =>
    mark ? (mark.ttl ?? "5m") : [],
  );
}

/** Models that have only the default lifetime refuse a `ttl`. */
function cachePoint(ttl: CacheTtl): CachePoint {
  return { cachePoint: { type: "default", ...(ttl !== "5m" && { ttl }) } };
}

/** Restores the bytes of a history that was kept as JSON. */
function withBytes(value: unknown, key = ""): unknown {
  if (!value || key === "toolUse" || key === "json") return value;
  if (key === "bytes" || key === "redactedContent") return toBytes(value);
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => withBytes(item));
  const entries = Object.entries(value).map(([name, item]) => [
    name,
    withBytes(item, name),
  ]);
  return Object.fromEntries(entries);
}

function toolResult({
  id,
  ok,
  text,
  parts,
}: Answer): ResultMessage["content"][number] {
  // Search results may not share a result with blocks of another kind.
  const citable = parts?.every(({ type }) => type === "document");
  const content = parts?.map((part, at) =>
    resultBlock(part, `${id} ${at}`, citable),
  ) ?? [{ text }];
  return {
    toolResult: { toolUseId: id, content, ...(!ok && { status: "error" }) },
  };
}

function resultBlock(
  part: ResultPart,
  place: string,
  citable?: boolean,
): ResultBlock {
  if (part.type === "document" && citable) {
    const { title, text } = part;
    return {
      searchResult: {
        source: part.source || title,
        title,
        content: [{ text }],
        citations: { enabled: true },
      },
    };
  }
  if (!("data" in part)) return { text: partText(part) };
  const source = { bytes: fromBase64(part.data) };
  if (part.type === "image") {
    return {
      image: { format: part.mediaType.slice("image/".length) as "png", source },
    };
  }
  // A name takes few kinds of character, and must be unique in the request.
  const name = `${part.title.slice(0, 100)} (${place})`
    .replace(/[^a-z\d()-]+/gi, " ")
    .trim();
  return { document: { format: "pdf", name, source } };
}
