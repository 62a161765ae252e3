import type { Adapter, Step } from "./adapter.js";
import type { ToolCall, ToolResult } from "../dispatch/calls.js";
import { dispatchAll } from "../dispatch/dispatch.js";
import { emit } from "../dispatch/events.js";
import { exchange, sender } from "./exchange.js";
import { answerMessages, review } from "./history.js";
import { toolName } from "../dispatch/lookup.js";
import type { AnyTools } from "../dispatch/options.js";
import { dispatchOrPause } from "../dispatch/pause.js";
import { rejection } from "./rejection.js";
import type { LoopOptions, Outcome } from "./run-options.js";
import { select, withOwnTools, type Selection } from "./selection.js";
import type { ToolTable } from "../dispatch/table.js";
import { startSearch } from "./tool-search.js";
import { TurnBuilder } from "./turn-builder.js";
import { addUsage, noUsage } from "./turn.js";

type Progress = Omit<Outcome<AnyTools, unknown>, "stop">;

/** How often in a row a malformed or missing call is asked for again. */
const MAX_RETRIES = 2;
const NOT_ALLOWED =
  "The call did not run, because none was allowed in this turn.";
const PASSED_OVER =
  "The conversation went on without this call's result. Do not assume that it ran.";

/** Carries a conversation on until the model needs no more results. */
export async function run(
  adapter: Adapter,
  table: ToolTable,
  options: LoopOptions,
): Promise<Outcome<AnyTools, unknown>> {
  adapter.check?.(options.request);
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
    const { messages, results, usage, container } = progress;
    throw rejection(error, { messages, results, usage, container });
  }
}

async function converse(
  adapter: Adapter,
  catalog: ToolTable,
  options: LoopOptions,
  progress: Progress,
): Promise<Outcome<AnyTools, unknown>["stop"]> {
  const { request, client, signal, onEvent, finisher, maxTurns = 20 } = options;
  if (!(maxTurns >= 1)) throw new Error("maxTurns must be at least 1.");
  const send = sender(adapter, client);
  const stream = options.stream ?? request.stream === true;
  const { messages, results } = progress;
  const own = adapter.ownTools(request);
  const asked = select(withOwnTools(catalog, own), options);
  const whole = finisher?.extend(asked) ?? asked;
  const search = startSearch(adapter, whole, options);
  const selected = search?.selection ?? whole;
  const { table } = selected;
  const record = (answered: ToolResult<AnyTools>[], at = messages.length) => {
    for (const result of answered)
      if (result.name !== finisher?.toolName) results.push(result);
    const answers = answerMessages(adapter, table, answered, options);
    messages.splice(at, 0, ...(search?.load(answers, messages) ?? answers));
  };
  const deny = (calls: ToolCall[], message: string) =>
    calls.map((call) => denial(call, message, options));
  const { length } = messages;
  for (const [at, left] of review(adapter, messages).passedOver)
    record(deny(left, PASSED_OVER), at + messages.length - length);
  // Afresh, since an id may come from a call's place.
  const { ids, open, underWay, ...start } = review(adapter, messages);
  let calls = open;
  let awaitsCaller = start.awaitsCaller && open.length > 0;
  let retries = 0;
  let stored: Step<unknown>["stored"];
  let turnsLeft = Math.floor(maxTurns);
  let selection = underWay ? relax(selected) : selected;
  // Decisions are about the calls that were shown, and never about later ones.
  const undecided = { ...options, approvals: undefined, external: undefined };

  for (;;) {
    const given = calls === open ? options : undecided;
    const answered = await dispatchOrPause(table, calls, given);
    if ("pending" in answered) {
      const { pending } = Object.assign(progress, answered);
      return pending.every((call) => call.external) ? "external" : "approval";
    }
    record(answered);
    if (signal?.aborted) return "aborted";
    if (awaitsCaller) return "end";

    if (turnsLeft === 1 && !adapter.lacksNone) {
      selection = { ...selection, choice: finisher?.lastChoice ?? "none" };
    }
    if (search) selection = { ...selection, offered: search.offered(messages) };
    finisher?.startTurn();
    const builder = new TurnBuilder(table, onEvent, ids, messages.length);
    const reader = adapter.reader(builder);
    const { container } = progress;
    adapter.conform?.(messages, request);
    const step = {
      selection,
      stream,
      stored,
      container,
      messages: [...messages],
    };
    do {
      const { token, responseId: pausedId } = builder;
      const body = adapter.body(request, { ...step, token, pausedId });
      builder.resume();
      try {
        await exchange(send, body, reader, { stream, signal });
      } catch (error) {
        const mayRetry = retries < MAX_RETRIES && turnsLeft > 1;
        if (!mayRetry || !adapter.isMalformedCall?.(error)) throw error;
        builder.end("malformed");
      }
    } while (--turnsLeft > 0 && builder.canResume && !signal?.aborted);

    const turn = builder.finish(reader);
    progress.text = turn.text;
    progress.usage = addUsage(progress.usage, turn.usage);
    if (builder.container) progress.container = builder.container;
    if (signal?.aborted && turn.stop === "truncated") return "aborted";
    if (builder.isMalformed && retries++ < MAX_RETRIES && turnsLeft > 0) {
      // The turn is dropped, and the same request goes out again.
      for (const { id } of turn.calls) ids.delete(id);
      calls = [];
      continue;
    }
    retries = 0;
    if (turn.stop === "error") {
      progress.reason = turn.reason ?? "";
      return "error";
    }
    for (const message of turn.messages) messages.push(message);
    stored = { id: builder.responseId, length: messages.length };
    if (stored.id) progress.responseId = stored.id;

    awaitsCaller = review(adapter, turn.messages).awaitsCaller;
    if (finisher?.isAnswer(turn) && !awaitsCaller) {
      if (await finisher.judge(turn, adapter, messages, turnsLeft > 0))
        return "end";
      if (signal?.aborted) return "aborted";
      if (turnsLeft === 0) return "invalid_answer";
      calls = [];
      selection = relax(selected);
      continue;
    }

    // Some servers ignore a choice of none.
    const mayCall = turnsLeft > 0 && asked.choice !== "none";
    calls = turn.stop === "tool_calls" && mayCall ? turn.calls : [];
    if (turn.stop !== "tool_calls")
      record(await dispatchAll(table, turn.calls, { onEvent }));
    else if (!mayCall) record(deny(turn.calls, NOT_ALLOWED));
    if (turn.stop !== "tool_calls" && turn.stop !== "paused") return turn.stop;
    if (turnsLeft === 0) return "max_turns";
    selection = relax(selected);
  }
}

/** A choice that forces a call would otherwise never let the model answer. */
function relax(selection: Selection): Selection {
  const { choice } = selection;
  const forcing = choice === "required" || typeof choice === "object";
  return { ...selection, relaxed: true, choice: forcing ? "auto" : choice };
}

function denial(
  call: ToolCall,
  message: string,
  { onEvent }: LoopOptions,
): ToolResult<AnyTools> {
  const about = { id: call.id, name: toolName(call.name) };
  const error = { kind: "denied" as const, message };
  const echo = call.echo && { echo: call.echo };
  const result = { ...about, ...echo, ok: false as const, error };
  emit(onEvent, { type: "result", ...about, result });
  return result;
}
