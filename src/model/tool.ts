import {
  TOOL_FLAGS,
  TOOL_NAME,
} from "../../templates/runtime/dispatch/traits.js";
import type { Position } from "./diagnostic.js";
import type { JsonObject } from "./json.js";
import type { ObjectShape, Property, Shape } from "./shape.js";

export { TOOL_FLAGS, TOOL_NAME };

export type ToolFlag = (typeof TOOL_FLAGS)[number];

/** What a catalog can say of a tool, whether read from code or from JSON. */
export interface ToolSpec extends Partial<Record<ToolFlag, true>> {
  name: string;
  source: Position;
  description?: string;
  arguments: ObjectShape;
  /** Absent when the function returns nothing. */
  result?: Shape;
  /** The words of `@returns`. */
  resultDescription?: string;
  /** The words of `@deprecated`, which may be none. */
  deprecated?: string;
  /** Text with `{argument}` placeholders. */
  label?: string;
  groups: string[];
  /** In milliseconds. */
  timeout?: number;
  examples: { value: JsonObject; at: Position }[];
}

export interface Tool extends ToolSpec {
  callee: Callee;
  parameters: Parameter[];
  /** For an async generator, whose `return` is the result. */
  generator?: { yields: Shape | undefined };
  /** What an `@external` tool must be answered with, as `{ result }`. Absent for `void`. */
  externalResult?: ObjectShape;
  /** The parameters and properties that a `@param` gives to the model on purpose. */
  documented: string[];
  /** Where the `@approval`, `@context` and `@hidden` tags that it took are written. */
  guardTags: Position[];
}

/** The arguments that nothing shows to be the model's on purpose. */
export function undocumentedArguments(tool: Tool): Property[] {
  const areProperties = tool.parameters.some(
    ({ from }) => from === "arguments",
  );
  return tool.arguments.properties.filter(
    ({ name, description }) =>
      !tool.documented.includes(name) && !(areProperties && description),
  );
}

/** How the generated code reaches the function, in the file of `source`. */
export interface Callee {
  /** The package that exports it, where that is not the one with the output. */
  specifier?: string;
  /** The export, then any members, up to the function or to the class of `instance`. */
  path: string[];
  /** For a tool on an instance: its key in the context, and the members from there. */
  instance?: { key: string; path: string[] };
  /** Which of several overload signatures is the tool. */
  overload?: { index: number; count: number };
}

/** Where each of the function's parameters comes from. */
export type Parameter =
  /** The whole arguments object. */
  | { from: "arguments" }
  /** One property of the arguments. */
  | { from: "argument"; name: string; spread?: true }
  /** Parameters with the same `type` are known to have the same type. */
  | { from: "context"; key: string; type: string; optional: boolean }
  | { from: "signal" }
  | { from: "callId" }
  /** An optional parameter that the model cannot or may not fill. */
  | { from: "nowhere"; name: string };

/** What follows a TypeScript file's name where the project imports it. */
export type ImportExtension = ".js" | ".ts" | "";

/** How a function's name becomes a tool's, where `@tool` gives none. */
export type Naming = "as-written" | "snake_case";
