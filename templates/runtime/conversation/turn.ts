import type { ToolCall } from "../dispatch/calls.js";

export type Stop =
  "tool_calls" | "end" | "truncated" | "refused" | "paused" | "error";

/** Tokens, counted the same way for every provider. */
export interface Usage {
  /** The whole prompt, with `cacheRead` and `cacheWrite`. */
  input: number;
  /** All that the model wrote, with its reasoning. */
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** One reply of the model. */
export interface Turn<Message = unknown> {
  text: string;
  calls: ToolCall[];
  stop: Stop;
  usage: Usage;
  /** What to append to the history. Empty when the model said nothing. */
  messages: Message[];
  /** The provider's own words for a `stop` of `error`. */
  reason?: string;
}

export interface Accumulator<Event, Message> {
  push(event: Event): void;
  finish(): Turn<Message>;
}

export function noUsage(): Usage {
  return { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
}

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
}
