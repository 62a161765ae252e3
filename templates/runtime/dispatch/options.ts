import type { Signal } from "../decode/platform.js";
import type { Json } from "../results/json.js";
import type { ArgumentLimits } from "./calls.js";
import type { ToolEvent } from "./events.js";
import type { ExtraTool } from "./extra/extra-tools.js";
import type { ContextFor, NameOrGroup, NeededOptions } from "./needs.js";
import type { Choices, NameOf, Toolset } from "./table.js";

/** Any project's tools, for code that works on a table whatever its types. */
export interface AnyTools extends Toolset {
  arguments: Record<string, unknown>;
  returns: Record<string, unknown>;
  progress: Record<string, unknown>;
  answers: Record<string, unknown>;
  choices: Choices;
}

/** A call whose arguments passed the parser. It narrows on `name`. */
export type ParsedCall<T extends Toolset> = {
  [Name in NameOf<T>]: {
    id: string;
    name: Name;
    arguments: T["arguments"][Name];
  };
}[NameOf<T>];

/** Wraps a tool's function. What it returns or throws counts as the function's. */
export type MiddlewareWith<T extends Toolset, Context> = (
  call: ParsedCall<T> & {
    context: Context;
    /** Aborts when the call times out or is cancelled. */
    signal: Signal;
    /** What the model would see of a result, with nothing hidden in it. */
    outputOf(value: unknown): Json | undefined;
  },
  next: () => Promise<unknown>,
) => unknown;

export type Middleware<
  T extends Toolset,
  Only = NameOrGroup<T>,
> = MiddlewareWith<T, ContextFor<T, Only>>;

// Not a list of `Middleware`, which the compiler would compare by `Only` alone.
export type MiddlewareList<T extends Toolset, Only> = readonly MiddlewareWith<
  T,
  ContextFor<T, NoInfer<Only>>
>[];

export interface ResultLimits {
  /** How many characters of a result the model sees. 200,000 by default. */
  maxResultLength?: number | undefined;
}

/** The options that mean the same wherever a tool runs. */
export interface CallSettings<
  T extends Toolset,
  Only = NameOrGroup<T>,
  Asked = never,
>
  extends ArgumentLimits, ResultLimits {
  /** `false` runs even `@readonly` calls one at a time. */
  parallel?: boolean | undefined;
  /** Asked before each `@approval` call, which runs only on `true`. */
  approve?: ((call: ParsedCall<T>) => boolean | Promise<boolean>) | undefined;
  /** Wraps each function, after parsing and approval. The first is outermost. */
  middleware?: MiddlewareList<T, Only> | undefined;
  /** For display and logs. What it throws is ignored. */
  onEvent?: ((event: ToolEvent<T, Asked>) => unknown) | undefined;
}

/** Which tools a request has. */
export interface Offer<Only> {
  /** The catalog's tools and groups to use. All of them by default. */
  only?: readonly Only[] | undefined;
  /** Tools known only at run time, which are used beside those within `only`. */
  extraTools?: readonly ExtraTool[] | undefined;
}

/** What the calls of a paused turn wait for, by call id. */
export interface Decisions {
  /** Only `true` lets an `@approval` call run, and `false` denies any call. */
  approvals?: Readonly<Record<string, boolean>> | undefined;
  /** The result of each `@external` call, or an `Error` if it failed. */
  external?: Readonly<Record<string, unknown>> | undefined;
}

export type DispatchOptions<
  T extends Toolset,
  Only = NameOrGroup<T>,
  Asked = never,
> = {
  signal?: Signal | undefined;
} & CallSettings<T, Only, Asked> &
  Offer<Only> &
  Decisions &
  NeededOptions<T, Only>;

export type AnyOptions = DispatchOptions<AnyTools>;
