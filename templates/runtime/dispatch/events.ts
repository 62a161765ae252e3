import type { ToolResult } from "./calls.js";
import type { Url } from "../decode/platform.js";
import type { NameOf, Toolset } from "./table.js";

/**
 * A value while its JSON is still arriving: unchecked, with any part missing,
 * any string unfinished, and in either the natural or the strict form.
 */
export type Preview<Value> = Value extends string | Date | Url | Uint8Array
  ? string
  : Value extends bigint
    ? string | number
    : Value extends number | boolean | null | undefined
      ? Value
      : Value extends ReadonlyMap<string, infer Item>
        ? EntriesPreview<Item>
        : Value extends ReadonlySet<infer Item> | readonly (infer Item)[]
          ? Preview<Item>[]
          : Value extends object
            ? string extends keyof Value
              ? EntriesPreview<Value[keyof Value]>
              : { [Key in keyof Value]?: PropertyPreview<Value[Key]> }
            : unknown;

type EntriesPreview<Item> =
  | { [key: string]: Preview<Item> | undefined }
  | { key?: string; value?: Preview<Item> }[];

type PropertyPreview<Value> = undefined extends Value
  ? // With `strictNullChecks` off, every type would seem to take null.
    [null extends Value ? true : false, null extends 0 ? true : false] extends [
      true,
      false,
    ]
    ? Preview<Value> | { omit?: true; value?: Preview<Value> }
    : Preview<Value> | null
  : Preview<Value>;

/** A value as JSON, which is how it is stored and sent. */
export type Serialised<Value> = Value extends Date | Url | Uint8Array | bigint
  ? string
  : Value extends string | number | boolean | null | undefined | void
    ? Value
    : Value extends ReadonlyMap<string, infer Item>
      ? { [key: string]: Serialised<Item> }
      : Value extends ReadonlySet<infer Item> | readonly (infer Item)[]
        ? Serialised<Item>[]
        : Value extends object
          ? { [Key in keyof Value]: Serialised<Value[Key]> }
          : unknown;

type CallDelta<T extends Toolset> = {
  [Name in NameOf<T>]: {
    type: "call_delta";
    id: string;
    name: Name;
    label: string;
    /** The arguments so far: one object, updated in place, for display only. */
    partial: Preview<T["arguments"][Name]>;
  };
}[NameOf<T>];

type ProgressEvent<T extends Toolset> = {
  [Name in keyof T["progress"] & string]: {
    type: "progress";
    id: string;
    name: Name;
    /** What the function yielded, as JSON with nothing hidden in it. */
    value: Serialised<T["progress"][Name]>;
  };
}[keyof T["progress"] & string];

type AnswerDelta<T extends Toolset, Asked> = {
  [Name in keyof T["answers"]]: {
    type: "answer_delta";
    name: Name;
    /** The answer so far: updated in place, for display only. */
    partial: Preview<T["answers"][Name]>;
  };
}[keyof T["answers"] & Asked];

/** `Asked` names the answers that may be previewed. */
export type ToolEvent<T extends Toolset, Asked = never> =
  | { type: "text"; text: string }
  | { type: "reasoning"; text: string; label?: undefined }
  | { type: "call_start"; id: string; name: string; label: string }
  | CallDelta<T>
  | { type: "call_end"; id: string; name: string; label: string }
  | { type: "call_run"; id: string; name: string; label: string }
  | ProgressEvent<T>
  | AnswerDelta<T, Asked>
  | { type: "result"; id: string; name: string; result: ToolResult<T> };

/** Tells a listener, whose own faults must not lose a result or a turn. */
export function emit<Event>(
  listener: ((event: Event) => unknown) | undefined,
  event: Event,
): void {
  try {
    const returned = listener?.(event);
    if (returned instanceof Promise) returned.catch(() => undefined);
  } catch {
    // The listener is for display only.
  }
}
