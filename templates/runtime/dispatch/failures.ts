import type { FailureKind, ToolCall, ToolResult } from "./calls.js";
import type { AnyTools } from "./options.js";

export type Failed = Extract<ToolResult<AnyTools>, { ok: false }>;
type CallIdentity = Pick<ToolCall, "id" | "name">;

export function fail(
  { id, name }: CallIdentity,
  kind: FailureKind,
  message: string,
): Failed {
  return { id, name, ok: false, error: { kind, message } };
}

export function cancelledEarly(call: CallIdentity): Failed {
  return fail(call, "aborted", "The call was cancelled before it ran.");
}

export function threw(call: CallIdentity, cause: unknown): Failed {
  const message = exposedMessage(cause) || "The call failed.";
  return withCause(fail(call, "failed", message), cause);
}

export function withCause(failed: Failed, cause: unknown): Failed {
  Object.defineProperty(failed.error, "cause", { value: cause });
  return failed;
}

/** An error whose message is written for the model. */
export function exposedError(message: string, cause?: unknown): Error {
  return Object.assign(new Error(message), { expose: true, cause });
}

function exposedMessage(cause: unknown): string {
  try {
    const { expose, message } = cause as Record<string, unknown>;
    return expose === true && typeof message === "string" ? message.trim() : "";
  } catch {
    return "";
  }
}

/** Turns a throw into a rejection. */
export async function attempt<Value>(
  action: () => Value | PromiseLike<Value>,
): Promise<Value> {
  return action();
}
