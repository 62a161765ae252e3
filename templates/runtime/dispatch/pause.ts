import type { ToolCall, ToolResult } from "./calls.js";
import { CallQueue } from "./dispatch.js";
import { labeller } from "./labels.js";
import { toolName } from "./lookup.js";
import type { AnyOptions, AnyTools, ParsedCall } from "./options.js";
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

/** Runs all of a turn's calls, or none while any of them has to wait. */
export async function dispatchOrPause(
  table: ToolTable,
  calls: readonly ToolCall[],
  options: AnyOptions,
): Promise<{
  results: ToolResult<AnyTools>[];
  pending: PendingCall<AnyTools>[];
}> {
  const { approve, approvals, external, signal } = options;
  const pending: PendingCall<AnyTools>[] = [];
  const checked = new Map<ToolCall, Prepared>();
  for (const sent of signal?.aborted ? [] : calls) {
    const entry = table.get(toolName(sent.name));
    const lacksApproval =
      entry?.approval && !approve && !hasId(approvals, sent.id);
    const lacksResult = entry?.external && !hasId(external, sent.id);
    if (!lacksApproval && !lacksResult) continue;
    const ready = await prepare(table, sent, options);
    if (ready.ok === false) checked.set(sent, ready);
    else if (lacksApproval) pending.push(toPending(ready));
    else {
      // Handing a call out is running it, so its approval comes first.
      const denial = await askApproval(ready, options);
      if (denial) checked.set(sent, denial);
      else
        pending.push(
          toPending(ready, { external: true, sentArguments: sent.arguments }),
        );
    }
  }
  if (pending.length > 0 && !signal?.aborted) return { results: [], pending };
  const queue = new CallQueue();
  const results = await Promise.all(
    calls.map((sent) => queue.add(table, sent, options, checked.get(sent))),
  );
  return { results, pending: [] };
}
