import type { Adapter } from "./adapter.js";
import type { ToolCall, ToolResult } from "../dispatch/calls.js";
import { dispatchAll } from "../dispatch/dispatch.js";
import { emit } from "../dispatch/events.js";
import { answerMessages, review } from "./history.js";
import { toolName } from "../dispatch/lookup.js";
import type { AnyTools } from "../dispatch/options.js";
import { dispatchOrPause } from "../dispatch/pause.js";
import { rejection } from "./rejection.js";
import type { LoopOptions, Outcome, Progress } from "./run-options.js";
import { relax, select, withOwnTools } from "./selection.js";
import type { ToolTable } from "../dispatch/table.js";
import { startSearch } from "./tool-search.js";
import { TurnRequester } from "./turn-requester.js";
import { noUsage } from "./turn.js";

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
  const { request, signal, onEvent, finisher } = options;
  const requester = new TurnRequester(adapter, options, progress);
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

    if (requester.turnsLeft === 1 && !adapter.lacksNone)
      selection = { ...selection, choice: finisher?.lastChoice ?? "none" };
    if (search) selection = { ...selection, offered: search.offered(messages) };
    const turn = await requester.next(selection, ids);
    if (turn === "aborted") return turn;
    calls = [];
    if (turn === "malformed") continue;
    if (turn.stop === "error") return "error";

    const { turnsLeft } = requester;
    selection = relax(selected);
    awaitsCaller = review(adapter, turn.messages).awaitsCaller;
    if (finisher?.isAnswer(turn) && !awaitsCaller) {
      if (await finisher.judge(turn, adapter, messages, turnsLeft > 0))
        return "end";
      if (signal?.aborted) return "aborted";
      if (turnsLeft === 0) return "invalid_answer";
      continue;
    }

    // Some servers ignore a choice of none.
    const mayCall = turnsLeft > 0 && asked.choice !== "none";
    if (turn.stop !== "tool_calls")
      record(await dispatchAll(table, turn.calls, { onEvent }));
    else if (mayCall) calls = turn.calls;
    else record(deny(turn.calls, NOT_ALLOWED));
    if (turn.stop !== "tool_calls" && turn.stop !== "paused") return turn.stop;
    if (turnsLeft === 0) return "max_turns";
  }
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
