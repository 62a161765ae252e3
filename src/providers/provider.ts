import type { Json, JsonObject } from "../model/json.js";
import type { ToolSpec } from "../model/tool.js";
import type { Dialect } from "../schema/dialect.js";

/** One tool, ready to be wrapped in a provider's envelope. */
export interface Definition {
  spec: ToolSpec;
  /** `name` and, unless it is empty, `description`. */
  heading: JsonObject;
  schema: JsonObject;
  strict: boolean;
  /** In the schema's own form. */
  examples: Json[];
}

export interface Strictness {
  byDefault: boolean;
  dialect: Dialect;
  /** For each schema, why it cannot be strict in one request with the others and any one of the `answers`. */
  overLimits(
    schemas: JsonObject[],
    answers?: JsonObject[],
  ): (string | undefined)[];
}

export interface Provider {
  title: string;
  /** The names that it takes, where it has a rule. */
  toolNames?: RegExp;
  dialect: Dialect;
  strictness?: Strictness;
  /** The most tools that one request may carry. */
  maxTools?: number;
  /** The shortest prefix that the provider caches, in tokens, by model. */
  cacheMinimum?: [least: number, most: number];
  /** Examples have a field of their own, and stay out of the description. */
  takesExamples?: true;
  /** What the adapter of the same name gives the generated module. */
  exports: readonly string[];
  envelope(tool: Definition): JsonObject;
  /** Where `tools` is not simply the list of envelopes. */
  collect?(envelopes: JsonObject[]): JsonObject[];
  /** A further argument for the adapter's `bind`. */
  extra?(specs: ToolSpec[]): Json;
}

export const CHAT_EXPORTS = [
  "toolOptions",
  "parseResponse",
  "formatResults",
  "createAccumulator",
  "run",
];
