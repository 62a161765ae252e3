// OpenAI's Chat Completions, and every server that is compatible with it.

import {
  flaggedText,
  type Adapter,
  type Method,
  type ObjectSchema,
  type Reader,
} from "../runtime/adapter.js";
import {
  fragmentReader,
  grow,
  sentId,
  type ChatCall,
  type WireCall,
} from "../runtime/chat-deltas.js";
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
} from "../runtime/conversation.js";
import type { Outcome, RunOptions } from "../runtime/loop.js";
import { defined, toolList, type Selection } from "../runtime/selection.js";
import type { Toolset, ToolTable } from "../runtime/table.js";
import type { Stops, TurnBuilder } from "../runtime/turn-builder.js";
import type { Accumulator, Turn } from "../runtime/turn.js";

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
  run: <Client extends Sdk<SdkMethod> | Send>(
    options: RunOptions<T, Client, RequestFor<Client>>,
  ) => Promise<Outcome<T, OrUntyped<Item<At<RequestFor<Client>, "messages">>>>>;
}

interface Message {
  role?: string;
  /** Some servers send parts, with the reasoning among them. */
  content?: string | { type: string; text?: string }[] | null;
  refusal?: string | null;
  audio?: unknown;
  tool_calls?: WireCall[] | null;
  tool_call_id?: string;
}

interface Request {
  messages?: Message[];
  tools?: { function?: { name: string } }[];
  tool_choice?: string | { allowed_tools?: object };
  parallel_tool_calls?: boolean;
  stream_options?: object | null;
}

interface Reply {
  choices?: {
    index?: number;
    finish_reason?: string | null;
    message?: Message;
    delta?: Message;
  }[];
  error?: { message?: string };
  usage?: {
    prompt_tokens?: number;
    completion_tokens?: number;
    total_tokens?: number;
    prompt_tokens_details?: {
      cached_tokens?: number;
      cache_write_tokens?: number;
    };
  };
}

const STOPS: Stops = {
  tool_calls: "tool_calls",
  stop: "tool_calls",
  length: "truncated",
  model_length: "truncated",
  content_filter: "refused",
};

export function bind<T extends Toolset>(
  table: ToolTable,
  catalog: CatalogTool[],
): Api<T> {
  function toolFields(selection: Selection, request: Request) {
    const { choice, parallel, relaxed } = selection;
    const tools = toolList(
      selection,
      catalog,
      request.tools,
      (tool) => tool.function?.name,
    );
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
    history: (request) => request.messages ?? [],
    scan({ role, tool_calls, tool_call_id }) {
      if (role === "tool") return { settles: [tool_call_id] };
      const calls = (tool_calls ?? []).map((wire) => ({
        id: wire.id ?? "",
        ...called(wire),
      }));
      return { prompt: role === "user", settles: "all", calls };
    },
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
    send: (client: Sdk<Method>, body, { signal }) =>
      client.chat.completions.create(body, { signal }),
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

function called(wire: WireCall) {
  const name = (wire.function ?? wire.custom)?.name ?? "";
  return { name, arguments: wire.function?.arguments ?? wire.custom?.input };
}

function reader(turn: TurnBuilder): Reader<Message> {
  const calls: ChatCall[] = [];
  const readFragment = fragmentReader(turn, calls);
  let message: Message & Record<string, unknown> = { content: null };

  function say({ content, refusal }: Message) {
    if (!Array.isArray(content)) turn.say(content);
    else
      for (const part of content) if (part.type === "text") turn.say(part.text);
    turn.say(refusal);
    if (refusal) turn.end("refused");
  }

  function readDelta(delta: Message & Record<string, unknown>) {
    for (const key in delta) {
      if (key === "tool_calls" || key === "role" || key === "index") continue;
      const inParts =
        key === "content" &&
        (Array.isArray(delta.content) || Array.isArray(message.content));
      if (inParts) message.content = parts(message.content);
      grow(message, key, inParts ? parts(delta.content) : delta[key]);
    }
    if (delta.content || delta.refusal) say(delta);
    if (delta.tool_calls)
      for (const fragment of delta.tool_calls) readFragment(fragment);
  }

  function readWhole(whole: Message) {
    message = { ...whole };
    say(whole);
    for (const wire of whole.tool_calls ?? []) {
      const { name, arguments: args } = called(wire);
      const draft = turn.open(sentId(wire), name, args);
      turn.close(draft);
      calls.push({ draft, wire });
    }
  }

  function read({ choices, usage, error }: Reply) {
    let choice = choices?.[0];
    if (choice?.index) choice = choices?.find(({ index }) => !index);
    if (choice?.delta) readDelta(choice.delta as typeof message);
    else if (choice?.message) readWhole(choice.message);
    if (error) turn.end("error", error.message);
    if (choice?.finish_reason) {
      turn.endWith(STOPS, choice.finish_reason);
      turn.closeAll();
    }
    if (!usage) return;
    const input = usage.prompt_tokens ?? 0;
    // Some servers count reasoning in the total only.
    const rest = (usage.total_tokens ?? 0) - input;
    turn.usage = {
      input,
      output: Math.max(usage.completion_tokens ?? 0, rest),
      cacheRead: usage.prompt_tokens_details?.cached_tokens ?? 0,
      cacheWrite: usage.prompt_tokens_details?.cache_write_tokens ?? 0,
    };
  }

  function toWire({ draft, wire }: ChatCall): WireCall {
    if (wire.custom)
      return {
        ...wire,
        id: draft.id,
        custom: { name: draft.name, input: draft.text },
      };
    const {
      id,
      name,
      input,
      json = JSON.stringify(input),
    } = turn.sendable(draft);
    return {
      ...wire,
      id,
      type: "function",
      function: { ...wire.function, name, arguments: json },
    };
  }

  function messages(): Message[] {
    const sent: Message = { ...message, role: "assistant" };
    if (calls.length > 0) return [{ ...sent, tool_calls: calls.map(toWire) }];
    delete sent.tool_calls;
    if (sent.refusal) sent.content ||= sent.refusal;
    const { content, audio } = sent;
    const said = typeof content === "string" ? content.trim() : content?.length;
    return said || audio ? [sent] : [];
  }

  return { response: read, event: read, messages };
}

function parts(content: Message["content"]) {
  if (!content) return [];
  return typeof content === "string"
    ? [{ type: "text", text: content }]
    : content;
}
