import type { Reader } from "../../runtime/conversation/adapter.js";
import {
  fragmentReader,
  grow,
  sentId,
  type ChatCall,
  type WireCall,
} from "./chat-deltas.js";
import type {
  Ending,
  TurnBuilder,
} from "../../runtime/conversation/turn-builder.js";

interface Part {
  type: string;
  text?: string;
  thinking?: string | Part[];
}

export interface Message {
  role?: string;
  /** Some servers send parts, with the reasoning among them. */
  content?: string | Part[] | null;
  reasoning_content?: unknown;
  reasoning?: unknown;
  reasoning_text?: unknown;
  reasoning_details?: { text?: string; summary?: string }[] | null;
  refusal?: string | null;
  audio?: unknown;
  tool_calls?: WireCall[] | null;
  tool_call_id?: string;
}

interface Choice {
  index?: number;
  finish_reason?: string | null;
  message?: Message;
  delta?: Message;
}

interface Reply {
  choices?: Choice[];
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

/** Each compatible server has its own spellings, in either case. */
const ENDINGS: [RegExp, Ending][] = [
  [/^(tool|function)_(calls?|use)$/i, "tool_calls"],
  [/^(stop|eos|eot|end)(_token|_turn|_sequence)?$|^completed?$/i, "end"],
  [/length|^max_\w*tokens$|context_window/i, "truncated"],
  [/malformed/i, "malformed"],
  [/content_filter|sensitive|safety|refusal|recitation|guardrail/i, "refused"],
];

/** They describe the stream, and the server refuses them in a message. */
const STREAM_FIELDS = ["index", "channel", "token_id", "token_ids", "logprobs"];

export function called(wire: WireCall): { name: string; arguments: unknown } {
  const name = (wire.function ?? wire.custom)?.name ?? "";
  return { name, arguments: wire.function?.arguments ?? wire.custom?.input };
}

export function reader(turn: TurnBuilder): Reader<Message> {
  const calls: ChatCall[] = [];
  const readFragment = fragmentReader(turn, calls);
  let message: Message & Record<string, unknown> = { content: null };

  /** Other choices, in which Copilot puts the calls that the first stops for. */
  const laterChoices: Choice[] = [];
  let joinsChoices = false;

  function say(said: Message) {
    const { content, refusal } = said;
    // A server that has several of these fields repeats itself in them.
    const thought =
      said.reasoning_content || said.reasoning || said.reasoning_text;
    if (typeof thought === "string" && thought) turn.think(thought);
    else if (Array.isArray(said.reasoning_details))
      for (const part of said.reasoning_details)
        turn.think(part.text ?? part.summary);
    if (!Array.isArray(content)) turn.say(content);
    else
      for (const part of content) {
        if (part.type === "text") turn.say(part.text);
        for (const { text } of parts(part.thinking)) turn.think(text);
      }
    turn.say(refusal);
    if (refusal) turn.end("refused");
  }

  function readDelta(delta: Message & Record<string, unknown>) {
    for (const key in delta) {
      if (key === "tool_calls" || key === "role") continue;
      const inParts =
        key === "content" &&
        (Array.isArray(delta.content) || Array.isArray(message.content));
      if (inParts) message.content = parts(message.content);
      grow(message, key, inParts ? parts(delta.content) : delta[key]);
    }
    say(delta);
  }

  function readChoice(choice: Choice, isWhole: boolean, isFirst: boolean) {
    // Some servers send both: the one that fits the kind of reply counts.
    const whole = isWhole || !choice.delta ? choice.message : undefined;
    const { delta } = choice;
    if (whole) {
      if (isFirst) say((message = { ...whole }));
      for (const wire of whole.tool_calls ?? []) readCall(wire);
    } else if (delta) {
      if (isFirst) readDelta(delta as typeof message);
      if (delta.tool_calls)
        for (const fragment of delta.tool_calls) readFragment(fragment);
    }
    // Only a stream can break off without a reason.
    const reason =
      choice.finish_reason || (isWhole && (whole || delta) && "stop");
    if (!reason) return;
    turn.closeAll();
    const ending = ENDINGS.find(([spelling]) => spelling.test(reason))?.[1];
    if (isFirst) joinsChoices = ending === "tool_calls" && calls.length === 0;
    else if (ending === "end" && calls.length === 0) return;
    turn.end(ending ?? "error", reason);
  }

  function readCall(wire: WireCall) {
    const { name, arguments: args } = called(wire);
    const draft = turn.open(sentId(wire), name, args);
    turn.close(draft);
    calls.push({ draft, wire });
  }

  function read({ choices, usage, error }: Reply, isWhole: boolean) {
    if (error) turn.end("error", error.message);
    const first = choices?.find(({ index }) => !index);
    for (const choice of choices ?? [])
      if (choice !== first) laterChoices.push(choice);
    if (first) readChoice(first, isWhole, true);
    if (joinsChoices)
      for (const choice of laterChoices.splice(0))
        readChoice(choice, isWhole, false);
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
    const sent: typeof message = { ...message, role: "assistant" };
    for (const key of STREAM_FIELDS) delete sent[key];
    if (calls.length > 0) return [{ ...sent, tool_calls: calls.map(toWire) }];
    delete sent.tool_calls;
    if (sent.refusal) sent.content ||= sent.refusal;
    const { content, audio } = sent;
    const said = typeof content === "string" ? content.trim() : content?.length;
    return said || audio ? [sent] : [];
  }

  return {
    response: (reply) => read(reply, true),
    event: (chunk) => read(chunk, false),
    messages,
  };
}

function parts(content: Message["content"]): Part[] {
  if (!content) return [];
  return typeof content === "string"
    ? [{ type: "text", text: content }]
    : content;
}
