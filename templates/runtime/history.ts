import type { Adapter } from "./adapter.js";
import type { ToolCall, ToolResult } from "./calls.js";
import type { AnyTools, ResultLimits } from "./options.js";
import { renderResult } from "./result-text.js";
import { sendableArguments, sendableName, UNUSABLE } from "./sendable.js";
import type { ToolTable } from "./table.js";

export interface Review {
  /** The id of every call so far. */
  ids: Set<string>;
  /** The calls at the end that have no result yet. */
  open: ToolCall[];
  /** The model has made calls since it was last spoken to. */
  underWay: boolean;
}

export function review(adapter: Adapter, history: readonly unknown[]): Review {
  const ids = new Set<string>();
  const unanswered = new Map<string | undefined, ToolCall>();
  let underWay = false;
  history.forEach((message, position) => {
    const { prompt, settles, calls = [] } = adapter.scan(message, position);
    if (prompt || settles === "all") unanswered.clear();
    else settles?.forEach((id) => unanswered.delete(id));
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
  return { ids, open, underWay };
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
    ...renderResult(table, result, limits),
  }));
  return answers.length > 0 ? adapter.answer(answers) : [];
}
