import type { Json } from "../results/json.js";
import type { NameOf, Toolset } from "./table.js";

export interface ToolCall {
  id: string;
  name: string;
  /** JSON text or a value, as the model sent it. */
  arguments: unknown;
  /** The turn did not end properly, so the call never runs. */
  truncated?: boolean;
  /** Provider fields that the result must repeat, such as the program that called. */
  echo?: object | undefined;
}

export type FailureKind =
  | "unknown_tool"
  | "invalid_json"
  | "truncated"
  | "invalid_arguments"
  | "too_large"
  | "denied"
  | "timeout"
  | "aborted"
  | "failed";

/** Something wrong or repaired at a path such as `lines[2].sku`. */
export interface Issue {
  path: string;
  message: string;
}

export interface ToolFailure {
  kind: FailureKind;
  /** Written for the model. */
  message: string;
  issues?: Issue[];
  /** What the function threw. Not enumerable, so it is never serialised. */
  cause?: unknown;
}

export type Parsed<Value> =
  | { ok: true; value: Value; repairs: readonly Issue[] }
  | { ok: false; error: ToolFailure };

export type ToolResult<T extends Toolset> =
  | {
      [Name in NameOf<T> & keyof T["returns"]]: {
        id: string;
        name: Name;
        ok: true;
        /** What the function returned. Not enumerable, so it is never serialised. */
        value: T["returns"][Name];
        /** The JSON that the model sees, with nothing hidden in it. */
        readonly output?: Json | undefined;
        /** The function returned `content()`, and `output` lists its parts. */
        isContent?: true;
        echo?: object | undefined;
      };
    }[NameOf<T> & keyof T["returns"]]
  | {
      id: string;
      name: string;
      ok: false;
      error: ToolFailure;
      echo?: object | undefined;
    };

export interface ArgumentLimits {
  /** The size of a call's arguments. 16 MiB by default. */
  maxArgumentBytes?: number | undefined;
  /** How deep arguments may nest. 128 by default. */
  maxDepth?: number | undefined;
  /** How many values their JSON may hold. 524,288 by default. */
  maxValues?: number | undefined;
}
