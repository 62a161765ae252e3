import type { Adapter } from "./adapter.js";
import type { ToolCall, ToolResult } from "../dispatch/calls.js";
import type { AnyTools, ResultLimits } from "../dispatch/options.js";
import { renderResult } from "../results/text.js";
import {
  sendableArguments,
  sendableName,
  UNUSABLE,
} from "./sanitize-history.js";
import type { ToolTable } from "../dispatch/table.js";

export interface Review {
  /** The id of every call so far. */
  ids: Set<string>;
  /** The calls at the end that have no result yet. */
  open: ToolCall[];
  /** Calls that were left without a result, by the message that followed. */
  passedOver: Map<number, ToolCall[]>;
  /** The model has made calls since it was last spoken to. */
  underWay: boolean;
  /** A call at the end is one that only the caller of `run` can answer. */
  awaitsCaller: boolean;
}

export function review(adapter: Adapter, history: readonly unknown[]): Review {
  const ids = new Set<string>();
  const unanswered = new Map<string | undefined, ToolCall>();
  const left = new Map<string | undefined, [number, ToolCall]>();
  const awaited = new Set<string | undefined>();
  let underWay = false;
  history.forEach((message, position) => {
    const scan = adapter.scan(message, position);
    const { prompt, settles, awaits, calls = [] } = scan;
    if (prompt) awaited.clear();
    if (awaits) awaited.add(awaits);
    for (const id of settles === "all" ? [] : (settles ?? [])) {
      unanswered.delete(id);
      awaited.delete(id);
      // Some APIs take a result that comes after the next prompt.
      left.delete(id);
    }
    if (prompt)
      unanswered.forEach((call, id) => left.set(id, [position, call]));
    if (prompt || settles === "all") unanswered.clear();
    underWay = calls.length > 0 || (underWay && !prompt);
    for (const call of calls) {
      ids.add(call.id);
      unanswered.set(call.id, call);
    }
  });
  const open = [...unanswered.values()].map((call) =>
    UNUSABLE in sendableArguments(call.arguments).input
      ? { ...call, truncated: true }
      : call,
  );
  const passedOver = new Map<number, ToolCall[]>();
  for (const [position, call] of left.values()) {
    passedOver.set(position, [...(passedOver.get(position) ?? []), call]);
  }
  return { ids, open, passedOver, underWay, awaitsCaller: awaited.size > 0 };
}

/** The messages that give results to the model. */
export function answerMessages(
  adapter: Adapter,
  table: ToolTable,
  results: readonly ToolResult<AnyTools>[],
  limits?: ResultLimits,
): unknown[] {
  const answers = results.map((result) => ({
    id: result.id,
    name: sendableName(table, result.name),
    ok: result.ok,
    echo: result.echo,
    ...renderResult(table, result, limits),
  }));
  return answers.length > 0 ? adapter.answer(answers) : [];
}
