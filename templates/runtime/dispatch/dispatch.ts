import { watchAbort } from "./abort.js";
import { parse } from "../decode/arguments.js";
import type { FailureKind, ToolCall, ToolResult } from "./calls.js";
import { emit } from "./events.js";
import { isOffered, toolName, unknownTool } from "./lookup.js";
import type {
  AnyTools,
  DispatchOptions,
  ParsedCall,
  ResultLimits,
} from "./options.js";
import { succeeded } from "../results/result.js";
import { platform } from "../decode/platform.js";
import type { ToolEntry, ToolTable } from "./table.js";

type Options = DispatchOptions<AnyTools>;
type Result = ToolResult<AnyTools>;
type Call = ParsedCall<AnyTools>;
type Failed = Extract<Result, { ok: false }>;
type Ready = { ok: true; call: Call; entry: ToolEntry };

const ABORTED = "The call was cancelled before it ran.";
const HALTED = "The call did not run, because an earlier call timed out.";
/** `setTimeout` fires at once when given more. */
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** Takes one turn's calls as they come, and answers each. Never rejects. */
export type CallQueue = (call: ToolCall, options: Options) => Promise<Result>;

export function createQueue(table: ToolTable): CallQueue {
  const reads: Promise<unknown>[] = [];
  let previous: Promise<unknown> = Promise.resolve();
  let halted = false;

  /** Resolves when the next call may start, which may be before the answer. */
  async function start(
    sent: ToolCall,
    options: Options,
    answer: (result: Result) => void,
  ): Promise<unknown> {
    const ready = prepare(table, sent, options);
    if (ready.ok === false) {
      return answer(halted ? fail(ready, "aborted", HALTED) : ready);
    }
    const { call, entry } = ready;
    if (halted) return answer(fail(call, "aborted", HALTED));
    const alone = !entry.readonly || options.parallel === false;
    if (alone) await Promise.all(reads.splice(0));
    const ask = entry.approval && !options.signal?.aborted;
    const denial = ask ? await askApproval(call, options) : undefined;
    if (options.signal?.aborted) return answer(fail(call, "aborted", ABORTED));
    if (denial) return answer(denial);
    const running = execute(ready, options)
      .catch((cause) => threw(call, cause))
      .then((result) => {
        // A write may still be under way, so nothing can safely follow it.
        const late = result.ok === false && result.error.kind === "timeout";
        if (late && !entry.readonly) halted = true;
        answer(result);
      });
    return alone ? running : reads.push(running);
  }

  return (sent, options) =>
    new Promise((resolve) => {
      const answer = (result: Result) => {
        const { id, name } = result;
        emit(options.onEvent, { type: "result", id, name, result });
        resolve(result);
      };
      previous = previous
        .then(() => start(sent, options, answer))
        .catch((cause) => resolve(threw({ ...sent }, cause)));
    });
}

export function dispatch(
  table: ToolTable,
  call: ToolCall,
  options?: Options,
): Promise<Result> {
  return createQueue(table)(call, options ?? {});
}

export async function dispatchAll(
  table: ToolTable,
  calls: readonly ToolCall[],
  options?: Options,
): Promise<Result[]> {
  const enqueue = createQueue(table);
  return Promise.all(Array.from(calls, (call) => enqueue(call, options ?? {})));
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
  { approve, signal }: Options,
): Promise<Failed | undefined> {
  const message = "The call was not approved, so it did not run.";
  const denied = fail(call, "denied", message);
  return new Promise((resolve) => {
    const finish = (denial?: Failed) => {
      unwatch();
      resolve(denial);
    };
    const unwatch = watchAbort(signal, () => finish(denied));
    attempt(() => approve?.({ ...call })).then(
      (answer) => finish(answer === true ? undefined : denied),
      (cause) => finish(withCause(denied, cause)),
    );
  });
}

function execute(
  { call, entry }: Ready,
  options: Options & ResultLimits,
): Promise<Result> {
  const { context = {}, signal } = options;
  const { timeout } = entry;
  const control = new platform.AbortController();
  return new Promise((resolve) => {
    let timer: unknown;
    const finish = (result: Result) => {
      platform.clearTimeout(timer);
      unwatch();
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

    const unwatch = watchAbort(signal, abort);
    if (timeout !== undefined) {
      timer = platform.setTimeout(expire, Math.min(timeout, LONGEST_TIMEOUT));
    }
    attempt(() => entry.run(call.arguments, context, control.signal)).then(
      (value) => finish(succeeded(call, value, entry.result, options)),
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
