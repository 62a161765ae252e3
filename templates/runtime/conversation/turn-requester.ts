import type { Adapter, Step } from "./adapter.js";
import { exchange, sender, type Sender } from "./exchange.js";
import type { LoopOptions, Progress } from "./run-options.js";
import type { Selection } from "./selection.js";
import { TurnBuilder } from "./turn-builder.js";
import { addUsage, type Turn } from "./turn.js";

/** How often in a row a malformed or missing call is asked for again. */
const MAX_RETRIES = 2;

/** Asks the model for a run's turns, within `maxTurns` requests. */
export class TurnRequester {
  turnsLeft: number;
  private retries = 0;
  private stored: Step<unknown>["stored"] = undefined;
  private readonly send: Sender;
  private readonly adapter: Adapter;
  private readonly options: LoopOptions;
  private readonly progress: Progress;

  constructor(adapter: Adapter, options: LoopOptions, progress: Progress) {
    const { client, maxTurns = 20 } = options;
    if (!(maxTurns >= 1)) throw new Error("maxTurns must be at least 1.");
    this.turnsLeft = Math.floor(maxTurns);
    this.send = sender(adapter, client);
    this.adapter = adapter;
    this.options = options;
    this.progress = progress;
  }

  /**
   * Adds the next turn to the history, unless it failed. A malformed one is
   * dropped, for the same request to go out again. `ids` are those of the calls so far.
   */
  async next(
    selection: Selection,
    ids: Set<string>,
  ): Promise<Turn | "aborted" | "malformed"> {
    const { progress } = this;
    const { messages } = progress;
    const { onEvent, signal, finisher } = this.options;
    finisher?.startTurn();
    const builder = new TurnBuilder(
      selection.table,
      onEvent,
      ids,
      messages.length,
    );
    const turn = await this.read(builder, selection);
    progress.text = turn.text;
    progress.usage = addUsage(progress.usage, turn.usage);
    if (builder.container) progress.container = builder.container;
    if (signal?.aborted && turn.stop === "truncated") return "aborted";
    if (
      builder.isMalformed &&
      this.retries++ < MAX_RETRIES &&
      this.turnsLeft > 0
    ) {
      for (const { id } of turn.calls) ids.delete(id);
      return "malformed";
    }
    this.retries = 0;
    if (turn.stop === "error") {
      progress.reason = turn.reason ?? "";
      return turn;
    }
    for (const message of turn.messages) messages.push(message);
    this.stored = { id: builder.responseId, length: messages.length };
    if (builder.responseId) progress.responseId = builder.responseId;
    return turn;
  }

  /** One turn takes several requests where the server pauses it. */
  private async read(
    builder: TurnBuilder,
    selection: Selection,
  ): Promise<Turn> {
    const { adapter, stored } = this;
    const { request, signal, stream = request.stream === true } = this.options;
    const { messages, container } = this.progress;
    const reader = adapter.reader(builder);
    adapter.conform?.(messages, request);
    const step = {
      selection,
      stream,
      stored,
      container,
      messages: [...messages],
    };
    do {
      const { token, responseId: pausedId } = builder;
      const body = adapter.body(request, { ...step, token, pausedId });
      builder.resume();
      try {
        await exchange(this.send, body, reader, { stream, signal });
      } catch (error) {
        const mayRetry = this.retries < MAX_RETRIES && this.turnsLeft > 1;
        if (!mayRetry || !adapter.isMalformedCall?.(error)) throw error;
        builder.end("malformed");
      }
    } while (--this.turnsLeft > 0 && builder.canResume && !signal?.aborted);
    return builder.finish(reader);
  }
}
