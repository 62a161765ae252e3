import { parseEventually } from "../decode/arguments.js";
import type { Decode } from "../decode/decoder.js";
import type { Parsed } from "./calls.js";
import { Execution } from "./execute.js";
import { exposedError } from "./failures.js";
import type { AnyOptions } from "./options.js";
import { hasId } from "./prepare.js";
import type { ToolEntry } from "./table.js";

/** Stands for an `Error`, which JSON would turn into a result of `{}`. */
const FAILED_ELSEWHERE = "toolwright-failed";

/** An external value in a form that means the same after JSON. */
export function storableExternal(value: unknown): unknown {
  return value instanceof Error ? FAILED_ELSEWHERE : (value ?? null);
}

/** The value that the caller brought for a call that ran elsewhere, unchecked. */
export function externalValue({ id, options }: Execution): unknown {
  if (!hasId(options.external, id))
    throw exposedError("This tool runs elsewhere, and gave no result.");
  const value = options.external?.[id];
  if (value instanceof Error) throw value;
  if (value === FAILED_ELSEWHERE)
    throw exposedError("The tool ran elsewhere, and failed.");
  return value;
}

/** The issues quote the value, so they are kept from the model. */
export function acceptResult<Value>(parsed: Parsed<Value>): Value {
  if (parsed.ok === true) return parsed.value;
  const message = "The tool ran elsewhere, and its result was not valid.";
  throw exposedError(message, parsed.error);
}

/** An `@external` tool's result. `decode` reads `{ result }`, unless it is void. */
export async function receive<Value>(
  execution: Execution,
  decode?: Decode<{ result?: Value }>,
): Promise<Value | undefined> {
  const result = externalValue(execution);
  if (!decode) return undefined;
  const parsing = parseEventually({ decode }, { result }, execution.options);
  return acceptResult(await parsing).result;
}

/** Checks a value as an `@external` tool's result, apart from any call. */
export async function checkExternal(
  entry: ToolEntry,
  value: unknown,
  options: AnyOptions,
): Promise<unknown> {
  const call = { id: "", name: "", arguments: {} };
  const given = { ...options, external: { "": value } };
  return entry.run({}, {}, new Execution({ ok: true, call, entry }, given));
}
