// One catalog's tools as another's extra tools.
import { parseEventually } from "../../decode/arguments.js";
import { toolSchema, type SchemaRow } from "../../decode/standard-schema.js";
import { isContent } from "../../results/content.js";
import { toOutput } from "../../results/result.js";
import { withChoices } from "../choices.js";
import { Execution, invoke } from "../execute.js";
import { checkExternal } from "../external.js";
import type { ExtraTool, ExtraToolCall } from "./extra-tools.js";
import { isOffered } from "../lookup.js";
import type { NameOrGroup, NeededOptions } from "../needs.js";
import type { AnyOptions, MiddlewareList } from "../options.js";
import { requireKeys, type Ready } from "../prepare.js";
import { noteShown } from "../shown-arguments.js";
import type { ToolEntry, Toolset, ToolTable } from "../table.js";
import { TOOL_FLAGS } from "../traits.js";

export type AsToolsOptions<T extends Toolset, Only = NameOrGroup<T>> = {
  /** The tools and groups to give. All of them by default. */
  only?: readonly Only[] | undefined;
  /** Goes before each name, to keep it apart from other tools' names. */
  prefix?: string | undefined;
  /** Wraps these tools alone, inside the middleware of whoever runs them. */
  middleware?: MiddlewareList<T, Only> | undefined;
} & NeededOptions<T, Only>;

export function exportTools(
  table: ToolTable,
  rows: readonly SchemaRow[],
  options: AnyOptions & { prefix?: string } = {},
): ExtraTool[] {
  const { only, prefix = "", choices = {} } = options;
  return rows.flatMap(([name, schema, , description]) => {
    const entry = table.get(name)!;
    if (!isOffered(name, entry, only)) return [];
    const check = (raw: unknown) => {
      requireKeys(name, "choices", entry.choices, choices);
      const parsing = parseEventually(entry, raw, options);
      return "then" in parsing
        ? parsing.then((parsed) => noteShown(entry, parsed))
        : noteShown(entry, parsing);
    };
    const shown = entry.choices ? withChoices(schema, choices) : schema;
    const flags = TOOL_FLAGS.filter((flag) => entry[flag]);
    const tool = {
      name: prefix + name,
      description,
      inputSchema: toolSchema(shown, check),
      label: entry.label,
      timeout: entry.timeout,
      ...Object.fromEntries(flags.map((flag) => [flag, true])),
    };
    const run = (args: unknown, call: ExtraToolCall) => {
      const parsed = { id: call.id, name, arguments: args };
      const ready: Ready = { ok: true, call: parsed, entry };
      return runFor(call, ready, options);
    };
    return entry.external
      ? { ...tool, external: true, outputSchema: resultSchema(entry, options) }
      : { ...tool, run };
  });
}

/** The value is projected here, since the other catalog does not know its type. */
async function runFor(
  { signal, progress }: ExtraToolCall,
  ready: Ready,
  options: AnyOptions,
): Promise<unknown> {
  requireKeys(ready.call.name, "context", ready.entry.needs, options.context);
  const execution = new Execution(ready, {
    ...options,
    onEvent: (event) => event.type === "progress" && progress(event.value),
  });
  signal.addEventListener("abort", () => {
    execution.isOver = true;
    execution.abort(signal.reason);
  });
  return projected(await invoke(ready, execution), ready.entry);
}

function projected(value: unknown, { result }: ToolEntry): unknown {
  if (isContent(value)) return value;
  return toOutput(value, result, { maxResultLength: MAX_OUTPUT_LENGTH });
}

function resultSchema(entry: ToolEntry, options: AnyOptions) {
  const validate = async (value: unknown) => ({
    value: projected(await checkExternal(entry, value, options), entry),
  });
  return { "~standard": { validate } };
}

/** Far above any `maxResultLength`, which is applied where the model is answered. */
export const MAX_OUTPUT_LENGTH = 16_000_000;
