import type { Reader } from "../../runtime/conversation/adapter.js";
import { defined } from "../../runtime/conversation/selection.js";
import { withoutEmptyPrefix } from "../../runtime/conversation/sanitize-history.js";
import type { ToolTable } from "../../runtime/dispatch/table.js";
import type {
  Draft,
  Stops,
  TurnBuilder,
} from "../../runtime/conversation/turn-builder.js";

export interface Message {
  type?: string;
  id?: string;
  role?: string;
  status?: string;
  content?: string | { type: string; text?: string; refusal?: string }[];
  call_id?: string;
  name?: string;
  namespace?: string;
  arguments?: string;
  phase?: string | null;
  summary?: { text?: string }[];
  caller?: { type: string } | null;
  execution?: string;
  environment?: { type: string } | null;
  approval_request_id?: string;
}

interface Reply {
  id?: string;
  status?: string;
  output?: Message[];
  incomplete_details?: { reason?: string } | null;
  error?: { message?: string } | null;
  usage?: {
    input_tokens?: number;
    output_tokens?: number;
    input_tokens_details?: {
      cached_tokens?: number;
      cache_write_tokens?: number;
    };
  } | null;
}

interface Event extends Pick<Reply, "error"> {
  type: string;
  response?: Reply;
  output_index?: number;
  item_id?: string;
  item?: Message;
  delta?: string;
  arguments?: string;
  message?: string;
}

/** A status, or the reason for the status `incomplete`. */
const STOPS: Stops = {
  completed: "end",
  incomplete: "truncated",
  max_output_tokens: "truncated",
  max_messages: "truncated",
  reasoning_deadline_exceeded: "truncated",
  steered: "truncated",
  content_filter: "refused",
};

export function isCut({ status }: Message): boolean {
  return status === "incomplete" || status === "in_progress";
}

/**
 * A function in one of the request's own namespaces must not pass for a tool of
 * the same name. A deferred tool of ours comes as its own namespace.
 */
export function calledName(
  table: ToolTable,
  { name = "", namespace }: Message,
): string {
  return namespace && namespace !== name && table.has(name)
    ? `${namespace}.${name}`
    : name;
}

/** The result of a call that the model's program made must name that program. */
export function echoOf({ caller }: Message): object | undefined {
  return caller && caller.type !== "direct" ? { caller } : undefined;
}

interface Slot {
  item: Message;
  call: Draft | undefined;
  /** The text or reasoning that has been reported. */
  text: string;
  done: boolean;
}

export function reader(turn: TurnBuilder): Reader<Message> {
  const slots = new Map<number, Slot>();
  /** By an item's id, and by its call's. */
  const indexes = new Map<string | undefined, number>();

  function indexOf({ type, id, call_id }: Message): number | undefined {
    return indexes.get(type === "function_call" ? call_id || id : id);
  }

  /** llama.cpp numbers no events, so their ids or their order must do. */
  function placeOf({ type, output_index, item, item_id }: Event): number {
    if (output_index !== undefined) return output_index;
    if (type === "response.output_item.added") return slots.size;
    const known = item ? indexOf(item) : indexes.get(item_id);
    const last = slots.size - 1;
    return known ?? (slots.get(last)?.done === false ? last : slots.size);
  }

  function start(index: number, item: Message): Slot {
    const isCall = item.type === "function_call";
    const call = isCall
      ? turn.open(item.call_id, calledName(turn.table, item), item.arguments)
      : undefined;
    if (call) call.echo = echoOf(item);
    if (item.id) indexes.set(item.id, index);
    if (call && item.call_id) indexes.set(item.call_id, index);
    const slot = { item, call, text: "", done: false };
    slots.set(index, slot);
    return slot;
  }

  /** The whole arguments outrank the pieces, which some servers never send. */
  function settle(call: Draft, whole = call.text) {
    if (call.text === "") turn.append(call, whole);
    call.text = withoutEmptyPrefix(whole) || call.text;
  }

  function complete(index: number, item: Message) {
    const slot = slots.get(index) ?? start(index, item);
    if (slot.done || slot.item.type !== item.type) return;
    Object.assign(slot, { item, done: true });
    if (slot.call) {
      settle(slot.call, item.arguments);
      slot.call.echo = echoOf(item);
    }
    turn.close(slot.call);
    const parts = Array.isArray(item.content) ? item.content : [];
    if (item.type === "reasoning" && !slot.text)
      for (const { text } of [...(item.summary ?? []), ...parts])
        turn.think(text);
    if (item.type !== "message") return;
    const wasStreamed = slot.text !== "";
    for (const { type, text, refusal } of parts) {
      if (type === "refusal") turn.end("refused");
      if (wasStreamed) continue;
      slot.text += text ?? refusal ?? "";
      turn.say(text ?? refusal);
    }
  }

  /** Commentary and a program's output come on the way to the answer. */
  function findAnswer() {
    const all = [...slots.values()];
    const answers = all.filter(
      ({ item }) => item.type === "message" && item.phase !== "commentary",
    );
    const isUnderWay = all.some(
      ({ item }) =>
        item.phase === "commentary" || item.type === "program_output",
    );
    if (!isUnderWay) return;
    if (answers.length > 0)
      turn.text = answers.map(({ text }) => text).join("");
    else if (turn.stop === "end") turn.end("paused");
  }

  function response({ id, status, output, usage, ...rest }: Reply) {
    turn.responseId = id;
    if (rest.error) turn.end("error", rest.error.message);
    // The last event repeats what was streamed, not always at the same index.
    const streamed = output?.map(indexOf);
    output?.forEach((item, at) => complete(streamed?.[at] ?? at, item));
    turn.endWith(STOPS, rest.incomplete_details?.reason ?? status);
    for (const { item, call } of slots.values()) {
      if (call && isCut(item)) turn.end("truncated");
    }
    findAnswer();
    turn.usage = {
      input: usage?.input_tokens ?? 0,
      output: usage?.output_tokens ?? 0,
      cacheRead: usage?.input_tokens_details?.cached_tokens ?? 0,
      cacheWrite: usage?.input_tokens_details?.cache_write_tokens ?? 0,
    };
  }

  function event(sent: Event) {
    const { type, item, delta } = sent;
    const index = placeOf(sent);
    const slot = slots.get(index);
    switch (type) {
      case "response.function_call_arguments.delta":
        return slot?.call && turn.append(slot.call, delta);
      case "response.function_call_arguments.done":
        return slot?.call && settle(slot.call, sent.arguments);
      case "response.output_text.delta":
      case "response.refusal.delta":
        (slot ?? start(index, { type: "message", role: "assistant" })).text +=
          delta;
        return turn.say(delta);
      case "response.reasoning_summary_text.delta":
      case "response.reasoning_text.delta":
        if (slot?.item.type === "reasoning") slot.text += delta;
        return turn.think(delta);
      case "response.output_item.added":
        return item && void start(index, item);
      case "response.output_item.done":
        return item && complete(index, item);
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        return response({
          status: type.slice("response.".length),
          ...sent.response,
        });
      case "error":
        return turn.end("error", (sent.error ?? sent).message);
    }
  }

  function toInput({ item, call, text, done }: Slot): Message[] {
    if (call) {
      const {
        id,
        name,
        input,
        json = JSON.stringify(input),
      } = turn.sendable(call);
      return [
        {
          ...replayable(item),
          call_id: id,
          name: item.namespace ? (item.name ?? name) : name,
          arguments: json,
        },
      ];
    }
    if (item.type !== "message") return done ? [replayable(item)] : [];
    if (done) {
      const { content = [] } = item;
      if (typeof content === "string") return [item];
      return content.length > 0
        ? [{ ...item, content: content.map(replayable) }]
        : [];
    }
    const content = [{ type: "output_text", text, annotations: [] }];
    return text ? [{ ...item, status: "incomplete", content }] : [];
  }

  const messages = () =>
    turn.trim(
      [...slots.values()].flatMap(toInput),
      ({ type }) => type === "reasoning",
    );
  return { response, event, messages };
}

/** Drops what only an output item has, or what the SDK's `parse` adds. */
function replayable<Part extends object>(part: Part): Part {
  const absent = {
    created_by: undefined,
    parsed: undefined,
    parsed_arguments: undefined,
  };
  return defined({ ...part, ...absent });
}
