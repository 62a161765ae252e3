import type { Decode } from "../decode/decoder.js";
import type { Projection } from "../results/projection.js";
import type { Parsed } from "./calls.js";
import type { Execution } from "./execute.js";

/** The types of one project's tools. `tools.ts` declares the real ones. */
export interface Toolset {
  /** Each tool's parsed arguments, by tool name. */
  arguments: object;
  /** What each tool's function resolves to, by tool name. */
  returns: object;
  /** What each generator yields, by tool name. */
  progress: object;
  /** Each type that is marked `@answer`, by its name. */
  answers?: object;
  context: object;
  choices: object;
  /** Each part of the context or the choices, and the tools and groups that use it. */
  needs: { by: string; context?: object; choices?: object };
  group: string;
  /** The names of the `@external` tools. */
  external: string;
}

/** The values that `@choices` strings may take, by the tag's key. */
export type Choices = {
  readonly [key: string]: readonly string[] | undefined;
};

export interface DefinitionSource {
  name: string;
  description?: string | undefined;
  /** A JSON Schema, which is only shown, or a Standard Schema, which is enforced. */
  inputSchema: object;
}

/** How a tool that has no catalog is shown to the model. */
export interface Definition {
  /** `description` is left out where it would be empty. */
  heading: { name: string; description?: string };
  schema: { type: "object"; [keyword: string]: unknown };
}

export type NameOf<T extends Toolset> = keyof T["arguments"] & string;

export interface ToolEntry<Arguments = unknown, Context = unknown> {
  decode: Decode<Arguments>;
  /** A schema's own check, which runs once a call: after `decode`, before approval. */
  check?: (decoded: unknown) => Parsed<unknown> | Promise<Parsed<unknown>>;
  run(args: Arguments, context: Context, execution: Execution): unknown;
  /** The keys of the context that `run` cannot do without. */
  needs?: string[];
  /** The keys of the choices that `decode` cannot do without. */
  choices?: string[];
  /** Text with `{argument}` or `{argument.property}` placeholders. */
  label?: string;
  groups?: string[];
  readonly?: true;
  idempotent?: true;
  destructive?: true;
  approval?: true;
  defer?: true;
  external?: true;
  /** In milliseconds. */
  timeout?: number;
  /** What the model sees of the function's value. All of it, by default. */
  result?: Projection;
  /** The same for each value that it yields. */
  progress?: Projection;
  /** What others see of its parsed arguments, where those may hold hidden values. */
  shownArguments?: Projection;
  /** The request brought this tool, so `only` does not apply to it. */
  extra?: true;
  /** What an extra tool's definition is made of, unless the request itself has one. */
  source?: DefinitionSource;
  /** The runtime's own tool, which middleware does not wrap. */
  builtIn?: true;
}

/** The dispatch table, in catalog order. */
export type ToolTable = ReadonlyMap<string, ToolEntry>;

/** As much of a row as parsing needs, without the tool's function. */
export type Parser = Pick<ToolEntry, "decode" | "groups" | "extra">;
export type Parsers = ReadonlyMap<string, Parser>;

/** Builds one row of the table, tying `run` to what `decode` gives. */
export function row<Arguments, Context>(
  name: string,
  entry: ToolEntry<Arguments, Context>,
): [string, ToolEntry] {
  return [name, entry];
}

/**
 * Gives the members of what `bind` makes, calling it on first use. A tool's file
 * may import a provider's module, which then loads before the table exists.
 */
export function lazily<Api>(
  bind: () => Api,
): <Name extends keyof Api>(name: Name) => Api[Name] {
  let api: Api | undefined;
  return (name) =>
    ((...args: unknown[]) =>
      ((api ??= bind())[name] as (...args: unknown[]) => unknown)(
        ...args,
      )) as never;
}
