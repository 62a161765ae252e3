import type { Adapter, SendOptions } from "./adapter.js";
import type { ToolResult } from "../dispatch/calls.js";
import type { ToolEvent } from "../dispatch/events.js";
import { answerMessages } from "./history.js";
import { run } from "./loop.js";
import type { LoopOptions } from "./run-options.js";
import type { AnyTools, ResultLimits } from "../dispatch/options.js";
import { defined, select, type ToolOptions } from "./selection.js";
import type { Toolset, ToolTable } from "../dispatch/table.js";
import { TurnBuilder } from "./turn-builder.js";

// These types read an SDK's own types out of its client, response or event.

/** `any`, for what no type argument describes. Linters refuse the word itself. */
export type Untyped = PropertyDescriptor["value"];

export type OrUntyped<Type> = [Type] extends [never] ? Untyped : Type;

/** A property, of those members of a union that have it. */
export type At<Type, Key> = Type extends unknown
  ? Key extends keyof Type
    ? NonNullable<Type[Key]>
    : never
  : never;

export type Item<List> = Extract<List, readonly unknown[]>[number];

/** Sends a request body, and gives the response or its stream of events. */
export type Send = (body: Untyped, options: SendOptions) => unknown;

export type SdkMethod = (body: Untyped, ...rest: Untyped[]) => unknown;

/** The request that `Client`, or else its `Method`, takes. */
export type RequestOf<Client, Method> = (
  Client extends Send ? Client : Method
) extends (body: infer Body, ...rest: Untyped[]) => unknown
  ? [keyof Body] extends [never]
    ? Record<string, Untyped>
    : string extends keyof Body
      ? Record<string, Untyped>
      : Body extends unknown
        ? Omit<Body, "stream">
        : never
  : never;

export type Listener<T extends Toolset> = (event: ToolEvent<T>) => unknown;

/** The members whose types need nothing from an SDK. */
export interface Common<T extends Toolset, Fields, ResultMessage> {
  /** Request fields to spread. There are none when `only` leaves no tool. */
  toolOptions: {
    (options?: ToolOptions<T> & { only?: undefined }): Fields;
    (options: ToolOptions<T>): Partial<Fields>;
  };
  /** The messages that answer a turn's calls. */
  formatResults: (
    results: readonly ToolResult<T>[],
    limits?: ResultLimits,
  ) => ResultMessage[];
}

/** The members of a provider's module. `Api` gives them its types. */
export function bindConversation<Api>(adapter: Adapter, table: ToolTable): Api {
  return {
    toolOptions: (options?: ToolOptions<AnyTools>) =>
      defined(adapter.toolFields(select(table, options), {})),
    parseResponse(response: never) {
      const turn = new TurnBuilder(table);
      const reader = adapter.reader(turn);
      reader.response(response);
      return turn.finish(reader);
    },
    formatResults: (results: ToolResult<AnyTools>[], limits?: ResultLimits) =>
      answerMessages(adapter, table, results, limits),
    createAccumulator(onEvent?: Listener<AnyTools>) {
      const turn = new TurnBuilder(table, onEvent);
      const reader = adapter.reader(turn);
      return { push: reader.event, finish: () => turn.finish(reader) };
    },
    run: (options: LoopOptions) => run(adapter, table, options),
  } as Api;
}
