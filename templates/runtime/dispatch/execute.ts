import { platform, type Signal } from "../decode/platform.js";
import { succeeded, toOutput } from "../results/result.js";
import { watchAbort } from "./abort.js";
import type { FailureKind, ToolResult } from "./calls.js";
import { emit } from "./events.js";
import { attempt, fail, threw } from "./failures.js";
import { labeller } from "./labels.js";
import type { AnyOptions, AnyTools } from "./options.js";
import type { Ready } from "./prepare.js";

/** `setTimeout` fires at once when given more. */
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** One call while it runs, as its row of the table sees it. */
export class Execution {
  readonly id: string;
  readonly options: AnyOptions;
  /** The call has its result, though the function may go on. */
  isOver = false;
  private readonly ready: Ready;
  private control: InstanceType<typeof platform.AbortController> | undefined;

  constructor(ready: Ready, options: AnyOptions) {
    this.id = ready.call.id;
    this.ready = ready;
    this.options = options;
  }

  /** Made on first use, since it costs more than all the rest of a dispatch. */
  get signal(): Signal {
    return (this.control ??= new platform.AbortController()).signal;
  }

  abort(reason: unknown): void {
    (this.control ??= new platform.AbortController()).abort(reason);
  }

  progress(yielded: unknown): void {
    const { id, options, ready } = this;
    if (this.isOver || !options.onEvent) return;
    const { name } = ready.call;
    const value = toOutput(yielded, ready.entry.progress, options);
    emit(options.onEvent, { type: "progress", id, name, value });
  }
}

/**
 * Runs the function, and answers once: when it ends, times out or is cancelled.
 * Resolves when the function has ended, which may be later or never.
 */
export function execute(
  ready: Ready,
  options: AnyOptions,
  answer: (result: ToolResult<AnyTools>) => void,
): Promise<void> {
  const { call, entry } = ready;
  const { signal, onEvent } = options;
  const { timeout } = entry;
  const execution = new Execution(ready, options);
  let timer: unknown;
  const finish = (result: ToolResult<AnyTools>) => {
    if (execution.isOver) return;
    execution.isOver = true;
    if (timer !== undefined) platform.clearTimeout(timer);
    unwatch();
    answer(result);
  };
  const stop = (kind: FailureKind, message: string, reason: unknown) => {
    const harmless = entry.readonly || entry.idempotent;
    const warning = " It may have taken effect: check before trying again.";
    finish(fail(call, kind, harmless ? message : message + warning));
    execution.abort(reason);
  };
  const unwatch = watchAbort(signal, () =>
    stop("aborted", "The call was cancelled while it ran.", signal?.reason),
  );
  if (timeout !== undefined) {
    const expire = () => {
      const message = `The call timed out after ${timeout} ms.`;
      const reason = new Error(message);
      stop("timeout", message, Object.assign(reason, { name: "TimeoutError" }));
    };
    timer = platform.setTimeout(expire, Math.min(timeout, LONGEST_TIMEOUT));
  }
  if (onEvent) {
    const { id, name } = call;
    const label = labeller(entry.label ?? name)(call.arguments);
    emit(onEvent, { type: "call_run", id, name, label });
  }
  return attempt(() => invoke(ready, execution))
    .then((value) => finish(succeeded(call, value, entry.result, options)))
    .catch((cause) => finish(threw(call, cause)));
}

/** Calls the function through the middleware. */
export function invoke({ call, entry }: Ready, execution: Execution): unknown {
  const { options } = execution;
  const { context = {}, middleware } = options;
  const run = () => {
    // Once the model has been told that the call failed, it must not start.
    if (execution.isOver) throw new Error(`${call.name} has already ended.`);
    return entry.run(call.arguments, context, execution);
  };
  if (!middleware?.length || entry.builtIn) return run();
  const outputOf = (value: unknown) => toOutput(value, entry.result, options);
  const seen = { ...call, context, signal: execution.signal, outputOf };
  Object.defineProperty(seen, "outputOf", { enumerable: false });
  const from = (at: number): unknown =>
    at < middleware.length
      ? middleware[at]!(seen, () => attempt(() => from(at + 1)))
      : run();
  return from(0);
}

/** Runs a generator to its end, with each `yield` as progress. */
export async function drain(
  steps: AsyncIterable<unknown> | PromiseLike<AsyncIterable<unknown>>,
  execution: Execution,
): Promise<unknown> {
  const iterator = (await steps)[Symbol.asyncIterator]();
  while (!execution.isOver) {
    const { done, value } = await iterator.next();
    if (done) return value;
    execution.progress(value);
  }
  // Lets its `finally` blocks run.
  await iterator.return?.();
  throw execution.signal.reason;
}

export type Yielded<Steps> =
  Awaited<Steps> extends AsyncIterable<infer Value> ? Value : never;

export type Returned<Steps> =
  Awaited<Steps> extends {
    [Symbol.asyncIterator](): AsyncIterator<unknown, infer Value, never>;
  }
    ? Value
    : never;
