import type { ArgumentLimits } from "./calls.js";
import type { ToolEvent } from "./events.js";
import type { Signal } from "../decode/platform.js";
import type { NameOf, Toolset } from "./table.js";

/** Any project's tools, for code that works on a table whatever its types. */
export interface AnyTools extends Toolset {
  arguments: Record<string, unknown>;
  returns: Record<string, unknown>;
}

/** A call whose arguments passed the parser. It narrows on `name`. */
export type ParsedCall<T extends Toolset> = {
  [Name in NameOf<T>]: {
    id: string;
    name: Name;
    arguments: T["arguments"][Name];
  };
}[NameOf<T>];

export interface ResultLimits {
  /** How many characters of a result the model sees. 200,000 by default. */
  maxResultLength?: number | undefined;
}

export interface DispatchSettings<T extends Toolset> extends ArgumentLimits {
  signal?: Signal | undefined;
  /** The tools and groups that may run. All of them by default. */
  only?: readonly (NameOf<T> | T["group"])[] | undefined;
  /** `false` runs even `@readonly` calls one at a time. */
  parallel?: boolean | undefined;
  /** Asked before each `@approval` call, which runs only on `true`. */
  approve?: ((call: ParsedCall<T>) => boolean | Promise<boolean>) | undefined;
  /** For display and logs. What it throws is ignored. */
  onEvent?: ((event: ToolEvent<T>) => unknown) | undefined;
}

type IfContextOptional<T extends Toolset, Then, Else> =
  Record<never, never> extends T["context"] ? Then : Else;

export type ContextOption<T extends Toolset> = IfContextOptional<
  T,
  { context?: T["context"] | undefined },
  { context: T["context"] }
>;

export type DispatchOptions<T extends Toolset> = DispatchSettings<T> &
  ContextOption<T>;

/** A last parameter that can be left out unless some tool needs context. */
export type OptionsParameter<T extends Toolset, Options> = IfContextOptional<
  T,
  [options?: Options],
  [options: Options]
>;
