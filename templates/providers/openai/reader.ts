import type { Reader } from "../../runtime/conversation/adapter.js";
import {
  fragmentReader,
  grow,
  sentId,
  type ChatCall,
  type WireCall,
} from "./chat-deltas.js";
import { isCutOff } from "../../runtime/conversation/sanitize-history.js";
import type {
  Stops,
  TurnBuilder,
} from "../../runtime/conversation/turn-builder.js";

export interface Message {
  role?: string;
  /** Some servers send parts, with the reasoning among them. */
  content?: string | { type: string; text?: string }[] | null;
  refusal?: string | null;
  audio?: unknown;
  tool_calls?: WireCall[] | null;
  tool_call_id?: string;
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

export function called(wire: WireCall): { name: string; arguments: unknown } {
  const name = (wire.function ?? wire.custom)?.name ?? "";
  return { name, arguments: wire.function?.arguments ?? wire.custom?.input };
}

export function reader(turn: TurnBuilder): Reader<Message> {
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
      // `stop` is also the reason when a stop sequence cuts a call off.
      const suspects = choice.finish_reason === "stop" ? calls : [];
      if (suspects.some(({ draft }) => isCutOff(draft.text)))
        turn.end("truncated");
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
