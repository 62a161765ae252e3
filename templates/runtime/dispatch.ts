import { parse } from "./arguments.js";
import type { FailureKind, ToolCall, ToolResult } from "./calls.js";
import { emit } from "./events.js";
import { isOffered, toolName, unknownTool } from "./lookup.js";
import type { AnyTools, DispatchOptions, ParsedCall } from "./options.js";
import { platform } from "./platform.js";
import type { ToolEntry, ToolTable } from "./table.js";

type Options = DispatchOptions<AnyTools>;
type Result = ToolResult<AnyTools>;
type Call = ParsedCall<AnyTools>;
type Failed = Extract<Result, { ok: false }>;
type Ready = { ok: true; call: Call; entry: ToolEntry };

/** What to call when the signal aborts, so that it needs only one listener. */
type AbortHandlers = Set<() => void>;

const ABORTED = "The call was cancelled before it ran.";
const HALTED = "The call did not run, because an earlier call timed out.";
/** `setTimeout` fires at once when given more. */
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** Answers each call, in order. Never rejects. */
export async function dispatchAll(
  table: ToolTable,
  calls: readonly ToolCall[],
  given?: Options,
): Promise<Result[]> {
  const options = given ?? {};
  const { signal, onEvent, parallel } = options;
  const onAbort: AbortHandlers = new Set();
  const abort = () => onAbort.forEach((handler) => handler());
  const report = (result: Result): Result => {
    emit(onEvent, { type: "result", id: result.id, name: result.name, result });
    return result;
  };
  const results: (Result | Promise<Result>)[] = [];
  const reads: Promise<Result>[] = [];
  let halted = false;

  signal?.addEventListener("abort", abort);
  for (const sent of calls) {
    const ready = prepare(table, sent, options);
    const about = ready.ok === false ? ready : ready.call;
    if (halted || ready.ok === false) {
      const failed = halted ? fail(about, "aborted", HALTED) : ready;
      results.push(report(failed as Failed));
      continue;
    }
    const { call, entry } = ready;
    const alone = !entry.readonly || parallel === false;
    if (alone && reads.length > 0) await Promise.all(reads.splice(0));
    let refusal: Failed | undefined;
    if (entry.approval && !signal?.aborted) {
      refusal = await askApproval(call, options, onAbort);
    }
    if (signal?.aborted) refusal = fail(call, "aborted", ABORTED);
    if (refusal) {
      results.push(report(refusal));
      continue;
    }
    const running = execute(ready, options, onAbort).then(report);
    results.push(running);
    if (alone) {
      const result = await running;
      // The write may still be under way, so nothing can safely follow it.
      halted =
        !entry.readonly &&
        result.ok === false &&
        result.error.kind === "timeout";
    } else reads.push(running);
  }
  const finished = await Promise.all(results);
  signal?.removeEventListener("abort", abort);
  return finished;
}

export async function dispatch(
  table: ToolTable,
  call: ToolCall,
  options?: Options,
): Promise<Result> {
  return (await dispatchAll(table, [call], options))[0] as Result;
}

/** The calls that would run if they were approved. */
export function pendingCalls(
  table: ToolTable,
  calls: readonly ToolCall[],
  options: Options,
): Call[] {
  return calls
    .filter((sent) => table.get(toolName(sent.name))?.approval)
    .map((sent) => prepare(table, sent, options))
    .flatMap((ready) => (ready.ok === true ? [ready.call] : []));
}

/** Makes every check that needs no waiting. */
function prepare(
  table: ToolTable,
  sent: ToolCall,
  options: Options,
): Ready | Failed {
  const about = { id: "", name: "" };
  try {
    about.id = sent.id;
    about.name = toolName(String(sent.name));
    const { name } = about;
    if (sent.truncated) {
      const message = "The call was cut off, so it did not run. Send it again.";
      return fail(about, "truncated", message);
    }
    const entry = table.get(name);
    if (!entry || !isOffered(name, entry, options.only)) {
      const error = unknownTool(table, name, options.only);
      return { ...about, ok: false, error };
    }
    const parsed = parse(entry, sent.arguments, options);
    if (parsed.ok === false)
      return { ...about, ok: false, error: parsed.error };
    const context = (options.context ?? {}) as Record<string, unknown>;
    const missing = entry.needs?.find((key) => context[key] === undefined);
    if (missing !== undefined) {
      throw new Error(`${name} needs context.${missing}, which is missing.`);
    }
    return { ok: true, call: { ...about, arguments: parsed.value }, entry };
  } catch (cause) {
    return threw(about, cause);
  }
}

/** Gives the refusal, if there is one. */
function askApproval(
  call: Call,
  { approve }: Options,
  onAbort: AbortHandlers,
): Promise<Failed | undefined> {
  const message = "The call was not approved, so it did not run.";
  const denied = fail(call, "denied", message);
  return new Promise((resolve) => {
    onAbort.add(() => resolve(denied));
    attempt(() => approve?.({ ...call })).then(
      (answer) => resolve(answer === true ? undefined : denied),
      (cause) => resolve(withCause(denied, cause)),
    );
  });
}

function execute(
  { call, entry }: Ready,
  { context = {}, signal }: Options,
  onAbort: AbortHandlers,
): Promise<Result> {
  const { id, name } = call;
  const { timeout } = entry;
  const control = new platform.AbortController();
  return new Promise((resolve) => {
    let timer: unknown;
    const finish = (result: Result) => {
      platform.clearTimeout(timer);
      onAbort.delete(abort);
      resolve(result);
    };
    const stop = (kind: FailureKind, message: string, reason: unknown) => {
      const harmless = entry.readonly || entry.idempotent;
      const warning = " It may have taken effect: check before trying again.";
      finish(fail(call, kind, harmless ? message : message + warning));
      control.abort(reason);
    };
    const abort = () =>
      stop("aborted", "The call was cancelled while it ran.", signal?.reason);
    const expire = () => {
      const message = `The call timed out after ${timeout} ms.`;
      const reason = new Error(message);
      stop("timeout", message, Object.assign(reason, { name: "TimeoutError" }));
    };

    onAbort.add(abort);
    if (timeout !== undefined) {
      timer = platform.setTimeout(expire, Math.min(timeout, LONGEST_TIMEOUT));
    }
    attempt(() => entry.run(call.arguments, context, control.signal)).then(
      (value) => finish({ id, name, ok: true, value }),
      (cause) => finish(threw(call, cause)),
    );
  });
}

/** Turns a throw into a rejection. */
function attempt(action: () => unknown): Promise<unknown> {
  return new Promise((resolve) => resolve(action()));
}

function fail(
  { id, name }: Pick<ToolCall, "id" | "name">,
  kind: FailureKind,
  message: string,
): Failed {
  return { id, name, ok: false, error: { kind, message } };
}

function threw(call: Pick<ToolCall, "id" | "name">, cause: unknown): Failed {
  const message = exposedMessage(cause) || "The call failed.";
  return withCause(fail(call, "failed", message), cause);
}

function exposedMessage(cause: unknown): string {
  try {
    const { expose, message } = cause as Record<string, unknown>;
    return expose === true && typeof message === "string" ? message.trim() : "";
  } catch {
    return "";
  }
}

function withCause(failed: Failed, cause: unknown): Failed {
  Object.defineProperty(failed.error, "cause", { value: cause });
  return failed;
}
