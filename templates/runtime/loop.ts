import type { Adapter, Reader, SendOptions, Step } from "./adapter.js";
import type { ToolCall, ToolResult } from "./calls.js";
import { dispatchAll, pendingCalls } from "./dispatch.js";
import { emit } from "./events.js";
import { answerMessages, review } from "./history.js";
import { toolName } from "./lookup.js";
import type {
  AnyTools,
  DispatchOptions,
  ParsedCall,
  ResultLimits,
} from "./options.js";
import type { Signal } from "./platform.js";
import { select, type Selection, type ToolOptions } from "./selection.js";
import type { Toolset, ToolTable } from "./table.js";
import { TurnBuilder } from "./turn-builder.js";
import { addUsage, noUsage, type Stop, type Usage } from "./turn.js";

export type RunOptions<T extends Toolset, Client, Request> = {
  /** The official SDK's client, or a function that sends a request body. */
  client: Client;
  request: Request;
  stream?: boolean | undefined;
  /** How many requests may be sent. 20 by default. */
  maxTurns?: number | undefined;
} & ToolOptions<T> &
  DispatchOptions<T> &
  ResultLimits;

export interface Outcome<T extends Toolset, Message> {
  /** The text of the last turn. */
  text: string;
  /** The request's history and all that the run added to it. */
  messages: Message[];
  stop: Stop | "max_turns" | "approval" | "aborted";
  results: ToolResult<T>[];
  /** The calls that await approval. */
  pending: ParsedCall<T>[];
  usage: Usage;
  /** The provider's own words for a `stop` of `error`. */
  reason?: string;
  /** The last response's id, where the provider keeps conversations. */
  responseId?: string;
}

type Options = RunOptions<AnyTools, unknown, { stream?: unknown }>;
type Progress = Omit<Outcome<AnyTools, unknown>, "stop">;

/** Carries a conversation on until the model needs no more results. */
export async function run(
  adapter: Adapter,
  table: ToolTable,
  options: Options,
): Promise<Outcome<AnyTools, unknown>> {
  const progress: Progress = {
    text: "",
    messages: [...adapter.history(options.request)],
    results: [],
    pending: [],
    usage: noUsage(),
  };
  try {
    const stop = await converse(adapter, table, options, progress);
    return { ...progress, stop };
  } catch (error) {
    throw carrying(error, progress);
  }
}

async function converse(
  adapter: Adapter,
  table: ToolTable,
  options: Options,
  progress: Progress,
): Promise<Outcome<AnyTools, unknown>["stop"]> {
  const { request, signal, onEvent, maxTurns = 20 } = options;
  if (!(maxTurns >= 1)) throw new Error("maxTurns must be at least 1.");
  const stream = options.stream ?? request.stream === true;
  const { messages, results } = progress;
  const selected = select(table, options);
  const { ids, open, underWay } = review(adapter, messages);
  const record = (answered: ToolResult<AnyTools>[]) => {
    for (const result of answered) results.push(result);
    const answers = answerMessages(adapter, table, answered, options);
    for (const message of answers) messages.push(message);
  };
  let calls = open;
  let stored: Step<unknown>["stored"];
  let sent = 0;

  for (;;) {
    if (!options.approve && !signal?.aborted) {
      progress.pending = pendingCalls(table, calls, options);
      if (progress.pending.length > 0) return "approval";
    }
    record(await dispatchAll(table, calls, options));
    if (signal?.aborted) return "aborted";

    let selection = underWay || sent > 0 ? relax(selected) : selected;
    if (sent + 2 > maxTurns && !adapter.lacksNone) {
      selection = { ...selection, choice: "none" };
    }
    const builder = new TurnBuilder(table, onEvent, ids, messages.length);
    const reader = adapter.reader(builder);
    do {
      const { token } = builder;
      const step = { selection, stream, stored, token };
      const body = adapter.body(request, { ...step, messages: [...messages] });
      builder.resume();
      sent++;
      await unlessAborted(
        exchange(adapter, options.client, body, reader, { stream, signal }),
        signal,
      );
    } while (
      builder.stop === "paused" &&
      builder.token &&
      sent + 1 <= maxTurns &&
      !signal?.aborted
    );

    const turn = builder.finish(reader);
    const goesOn = turn.stop === "tool_calls" || turn.stop === "paused";
    progress.text = turn.text;
    progress.usage = addUsage(progress.usage, turn.usage);
    calls = turn.calls;
    if (signal?.aborted && turn.stop === "truncated") return "aborted";
    if (turn.stop === "error") {
      progress.reason = turn.reason ?? "";
      return "error";
    }
    for (const message of turn.messages) messages.push(message);
    stored = { id: builder.responseId, length: messages.length };
    if (stored.id) progress.responseId = stored.id;
    if (goesOn && sent + 1 <= maxTurns) continue;

    record(
      turn.stop === "tool_calls"
        ? calls.map((call) => deny(call, options))
        : await dispatchAll(table, calls, options),
    );
    return goesOn ? "max_turns" : turn.stop;
  }
}

/** A choice that forces a call would otherwise never let the model answer. */
function relax(selection: Selection): Selection {
  const { choice } = selection;
  const forcing = choice === "required" || typeof choice === "object";
  return { ...selection, relaxed: true, choice: forcing ? "auto" : choice };
}

async function exchange(
  adapter: Adapter,
  client: unknown,
  body: object,
  reader: Reader<unknown>,
  options: SendOptions,
): Promise<void> {
  const reply = await (typeof client === "function"
    ? client(body, options)
    : adapter.send(client as never, body, options));
  if (options.signal?.aborted) return;
  if (typeof reply !== "object" || reply === null) {
    throw new TypeError("The client must give a parsed response or a stream.");
  }
  // Bedrock wraps its events in `{ stream }`.
  const events =
    Symbol.asyncIterator in reply ? reply : (reply.stream ?? reply);
  if (!events[Symbol.asyncIterator] && !Array.isArray(events)) {
    return reader.response(reply as never);
  }
  for await (const event of events) {
    if (options.signal?.aborted) return;
    reader.event(event as never);
  }
}

/** Ends at once on an abort, whether or not the client heeds the signal. */
async function unlessAborted(work: Promise<void>, signal: Signal | undefined) {
  let stop = () => {};
  const aborted = new Promise<void>((resolve) => (stop = resolve));
  if (signal?.aborted) stop();
  signal?.addEventListener("abort", stop);
  try {
    await Promise.race([work, aborted]);
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    signal?.removeEventListener("abort", stop);
  }
}

function deny(call: ToolCall, { onEvent }: Options): ToolResult<AnyTools> {
  const about = { id: call.id, name: toolName(call.name) };
  const message = "The call did not run, because no turns were left.";
  const error = { kind: "denied" as const, message };
  const result = { ...about, ok: false as const, error };
  emit(onEvent, { type: "result", ...about, result });
  return result;
}

/** The fields are not enumerable, so a logged error shows no conversation. */
function carrying(thrown: unknown, progress: Progress): unknown {
  const error = Object.isExtensible(thrown)
    ? thrown
    : Object.assign(new Error("The request failed."), { cause: thrown });
  for (const key of ["messages", "results", "usage"] as const) {
    const field = { value: progress[key], configurable: true, writable: true };
    Object.defineProperty(error, key, field);
  }
  return error;
}
