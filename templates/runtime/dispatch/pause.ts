import type { ToolCall, ToolResult } from "./calls.js";
import { CallQueue } from "./dispatch.js";
import { storableExternal } from "./external.js";
import { labeller } from "./labels.js";
import { toolName } from "./lookup.js";
import type { AnyOptions, AnyTools, Decisions, ParsedCall } from "./options.js";
import {
  askApproval,
  hasId,
  prepare,
  type Prepared,
  type Ready,
} from "./prepare.js";
import { showArguments } from "./shown-arguments.js";
import type { Toolset, ToolTable } from "./table.js";

/** A call that awaits approval, or with `external` its result from elsewhere. */
export type PendingCall<T extends Toolset> = ParsedCall<T> & {
  /** The tool's `@label` filled in, or its name. */
  label: string;
  external?: true;
  /** With `external`: what the model sent, for `parseArguments` where the call runs. */
  sentArguments?: unknown;
};

function toPending(
  { call, entry }: Ready,
  extra?: object,
): PendingCall<AnyTools> {
  const label = labeller(entry.label ?? call.name)(call.arguments);
  const pending = { ...call, label, ...extra };
  // Otherwise a `Set` would be shown for approval as `{}`, and a `bigint` would throw.
  return Object.defineProperty(pending, "toJSON", {
    value: () => ({ ...pending, arguments: showArguments(pending.arguments) }),
  });
}

/** A turn's calls that wait, and what was decided about the others. */
export interface Pause {
  pending: PendingCall<AnyTools>[];
  decisions: Decisions;
}

/** Runs all of a turn's calls, or none while any of them has to wait. */
export async function dispatchOrPause(
  table: ToolTable,
  calls: readonly ToolCall[],
  options: AnyOptions,
): Promise<ToolResult<AnyTools>[] | Pause> {
  const { approve, approvals, external, signal } = options;
  const pending: PendingCall<AnyTools>[] = [];
  const checked = new Map<ToolCall, Prepared>();
  const verdicts = new Map<string, boolean>();
  const values = new Map<string, unknown>();
  for (const sent of signal?.aborted ? [] : calls) {
    const { id } = sent;
    const entry = table.get(toolName(sent.name));
    if (hasId(approvals, id)) verdicts.set(id, approvals?.[id] === true);
    const hasResult = entry?.external && hasId(external, id);
    if (hasResult) values.set(id, storableExternal(external?.[id]));
    const lacksApproval = entry?.approval && !approve && !verdicts.has(id);
    if (!lacksApproval && (!entry?.external || hasResult)) continue;
    const ready = await prepare(table, sent, options);
    if (ready.ok === false) checked.set(sent, ready);
    else if (lacksApproval) pending.push(toPending(ready));
    else {
      // Handing a call out is running it, so its approval comes first.
      const denial = await askApproval(ready, options);
      if (ready.entry.approval) verdicts.set(id, !denial);
      if (denial) checked.set(sent, denial);
      else
        pending.push(
          toPending(ready, { external: true, sentArguments: sent.arguments }),
        );
    }
  }
  if (pending.length > 0 && !signal?.aborted) {
    const decisions = {
      approvals: Object.fromEntries(verdicts),
      external: Object.fromEntries(values),
    };
    return { pending, decisions };
  }
  const queue = new CallQueue();
  return Promise.all(
    calls.map((sent) => queue.add(table, sent, options, checked.get(sent))),
  );
}
