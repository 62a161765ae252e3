import { isObject } from "../../runtime/decode/decoder.js";
import type { ToolCall } from "../../runtime/dispatch/calls.js";
import { definitionOf } from "../../runtime/dispatch/extra/definitions.js";
import { CallQueue } from "../../runtime/dispatch/dispatch.js";
import { toolName } from "../../runtime/dispatch/lookup.js";
import type { CallParams } from "./protocol.js";
import type { Served } from "./results.js";

export interface HostOptions {
  /** Keys that a host adds to every call, to drop unless the tool takes them. */
  ignoreKeys?: readonly string[] | undefined;
}

export function toCall(
  { table, tools }: Served,
  { name, arguments: sent }: CallParams,
  { ignoreKeys }: HostOptions,
): ToolCall {
  // A request's own id would make a poor idempotency key: every client has a 1.
  const id = `${randomDigits()}${randomDigits()}`;
  if (!ignoreKeys || !isObject(sent)) return { id, name, arguments: sent };
  const called = toolName(String(name));
  const schema =
    tools.find((tool) => tool.name === called)?.inputSchema ??
    definitionOf(table.get(called))?.schema;
  const own: string[] = Object.keys(schema?.["properties"] ?? {});
  const kept = Object.entries(sent).filter(
    ([key]) => !ignoreKeys.includes(key) || own.includes(key),
  );
  return { id, name, arguments: Object.fromEntries(kept) };
}

function randomDigits(): string {
  return Math.random().toString(36).slice(2, 12);
}

/** One client's calls, for as long as it has any. */
interface Lane {
  queue: CallQueue;
  /** Settles once every call so far has joined the queue or been turned away. */
  admitted: Promise<unknown>;
  unanswered: number;
}

const lanes = /* @__PURE__ */ new Map<unknown, Lane>();

/**
 * Keeps a client's calls in the order of their arrival, however long each takes
 * to get ready. `admit` puts the call in the queue, and gives a pending answer.
 */
export async function inOrder<Reply>(
  client: unknown,
  admit: (queue: CallQueue) => Promise<{ reply: Reply | Promise<Reply> }>,
): Promise<Reply> {
  const lane = lanes.get(client) ?? {
    queue: new CallQueue(),
    admitted: Promise.resolve(),
    unanswered: 0,
  };
  lanes.set(client, lane);
  lane.unanswered++;
  const admitting = lane.admitted.then(() => admit(lane.queue));
  lane.admitted = admitting.catch(() => undefined);
  try {
    return await (
      await admitting
    ).reply;
  } finally {
    if (--lane.unanswered === 0) {
      // A call that is sent from now on knows of any timeout.
      lane.queue.isHalted = false;
      const { admitted } = lane;
      void lane.queue
        .settled()
        .then(() => lane.admitted === admitted && lanes.delete(client));
    }
  }
}
