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

export type ToolEvent<T extends Toolset> =
  | { type: "text"; text: string }
  | { type: "call_start"; id: string; name: string; label: string }
  | CallDelta<T>
  | { type: "call_end"; id: string; name: string; label: string }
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
