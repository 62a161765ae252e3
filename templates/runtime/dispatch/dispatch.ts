import { platform } from "../decode/platform.js";
import { unlessAborted } from "./abort.js";
import type { ToolCall, ToolResult } from "./calls.js";
import { emit } from "./events.js";
import { execute } from "./execute.js";
import { withExtraTools } from "./extra/extra-tools.js";
import { cancelledEarly, fail, threw } from "./failures.js";
import type { AnyOptions, AnyTools } from "./options.js";
import { askApproval, hasId, prepare, type Prepared } from "./prepare.js";
import type { ToolTable } from "./table.js";

type Result = ToolResult<AnyTools>;

const HALTED = "The call did not run, because an earlier call timed out.";
/** How long a cancelled write that ignores its signal holds up the next write. */
const WIND_DOWN_MS = 3000;

/** Takes calls as they come, and runs them in order. Only reads overlap. */
export class CallQueue {
  /** A write timed out, so the calls that follow it are refused. */
  isHalted = false;
  private last: Promise<unknown> | undefined;
  private readonly reads = new Set<Promise<unknown>>();
  /** A write that was cancelled, whose function has not ended yet. */
  private cancelled: Promise<void> | undefined;

  /** Never rejects. `prepared` spares a call that was checked a second check. */
  add(
    table: ToolTable,
    sent: ToolCall,
    options: AnyOptions,
    prepared?: Prepared,
  ): Promise<Result> {
    return new Promise((resolve) => {
      const answer = (result: Result) => {
        const { id, name } = result;
        if (sent?.echo) result.echo = sent.echo;
        emit(options.onEvent, { type: "result", id, name, result });
        resolve(result);
      };
      this.last = (this.last ?? Promise.resolve())
        .then(() =>
          this.start(
            prepared ?? prepare(table, sent, options),
            options,
            answer,
          ),
        )
        .catch((cause) => resolve(threw({ ...sent }, cause)));
    });
  }

  /** Resolves once nothing that was added so far can hold up a write. */
  async settled(): Promise<void> {
    await this.last;
    await this.windDown();
  }

  private async windDown(): Promise<void> {
    const { cancelled } = this;
    if (!cancelled) return;
    await new Promise<void>((resolve) => {
      const timer = platform.setTimeout(resolve, WIND_DOWN_MS);
      void cancelled.then(resolve).then(() => platform.clearTimeout(timer));
      // Nothing is lost if the process ends first.
      (timer as { unref?(): void }).unref?.();
    });
    if (this.cancelled === cancelled) this.cancelled = undefined;
  }

  /** Resolves when the next call may start, which may be before the answer. */
  private async start(
    preparing: Prepared | Promise<Prepared>,
    options: AnyOptions,
    answer: (result: Result) => void,
  ): Promise<void> {
    const { signal } = options;
    const ready = "ok" in preparing ? preparing : await preparing;
    // The model must not be told that a call did not run, when it ran elsewhere.
    const hasRun =
      ready.ok === true &&
      ready.entry.external &&
      hasId(options.external, ready.call.id);
    if (this.isHalted && !hasRun) {
      return answer(
        fail("call" in ready ? ready.call : ready, "aborted", HALTED),
      );
    }
    if (ready.ok === false) return answer(ready);
    const { call, entry } = ready;
    const alone = !entry.readonly || options.parallel === false;
    if (alone && this.reads.size > 0) await Promise.all(this.reads);
    if (alone && this.cancelled && !signal?.aborted)
      await unlessAborted(signal, this.windDown());
    const isGuarded = entry.approval || options.approvals;
    const denial = isGuarded && (await askApproval(ready, options));
    if (signal?.aborted && (denial || !hasRun))
      return answer(cancelledEarly(call));
    if (denial) return answer(denial);

    let isCutShort = false;
    let ended!: Promise<void>;
    const answered = new Promise<void>((resolve) => {
      ended = execute(ready, options, (result) => {
        const kind =
          result.ok === false && !entry.readonly && result.error.kind;
        isCutShort = kind === "timeout" || kind === "aborted";
        // The write may still be under way, so nothing can safely follow it.
        if (kind === "timeout") this.isHalted = true;
        answer(result);
        resolve();
      });
    });
    if (!alone) {
      this.reads.add(answered);
      return void answered.then(() => this.reads.delete(answered));
    }
    await answered;
    if (isCutShort) this.cancelled = ended;
  }
}

export async function dispatch(
  catalog: ToolTable,
  call: ToolCall,
  options?: AnyOptions,
): Promise<Result> {
  const table = withExtraTools(catalog, options?.extraTools);
  return new CallQueue().add(table, call, options ?? {});
}

export async function dispatchAll(
  catalog: ToolTable,
  calls: readonly ToolCall[],
  options?: AnyOptions,
): Promise<Result[]> {
  const table = withExtraTools(catalog, options?.extraTools);
  const queue = new CallQueue();
  return Promise.all(
    Array.from(calls, (call) => queue.add(table, call, options ?? {})),
  );
}
