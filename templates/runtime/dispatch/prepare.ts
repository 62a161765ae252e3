// Every check that stands between a call and its function.
import { decodeArguments } from "../decode/arguments.js";
import { unlessAborted } from "./abort.js";
import type { Parsed, ToolCall } from "./calls.js";
import {
  attempt,
  cancelledEarly,
  fail,
  threw,
  withCause,
  type Failed,
} from "./failures.js";
import { isOffered, toolName, unknownTool } from "./lookup.js";
import type { AnyOptions, AnyTools, ParsedCall } from "./options.js";
import { noteShown } from "./shown-arguments.js";
import type { ToolEntry, ToolTable } from "./table.js";

export interface Ready {
  ok: true;
  call: ParsedCall<AnyTools>;
  entry: ToolEntry;
}

export type Prepared = Ready | Failed;

/** Finds the tool and parses its arguments. Never throws or rejects. */
export function prepare(
  table: ToolTable,
  sent: ToolCall,
  options: AnyOptions,
): Prepared | Promise<Prepared> {
  const about = { id: "", name: "" };
  try {
    const id = (about.id = sent.id);
    const name = (about.name = toolName(String(sent.name)));
    if (sent.truncated) {
      const message = "The call was cut off, so it did not run. Send it again.";
      return fail(about, "truncated", message);
    }
    const entry = table.get(name);
    if (!entry || !isOffered(name, entry, options.only)) {
      const error = unknownTool(table, name, options.only);
      return { id, name, ok: false, error };
    }
    requireKeys(name, "choices", entry.choices, options.choices);
    const toPrepared = (parsed: Parsed<unknown>): Prepared =>
      parsed.ok === true
        ? { ok: true, call: { id, name, arguments: parsed.value }, entry }
        : { id, name, ok: false, error: parsed.error };
    const decoded = decodeArguments(entry, sent.arguments, options);
    if (decoded.ok === false) return toPrepared(decoded);
    requireKeys(name, "context", entry.needs, options.context);
    const { rules } = decoded;
    const check: ToolEntry["check"] = rules
      ? () => rules.apply(decoded, "wait", sent.arguments)
      : entry.check;
    if (!check) return toPrepared(decoded);
    const checking = attempt(() => check(decoded.value));
    return unlessAborted(options.signal, checking).then(
      (checked) =>
        checked ? toPrepared(noteShown(entry, checked)) : cancelledEarly(about),
      (cause) => threw(about, cause),
    );
  } catch (cause) {
    return threw(about, cause);
  }
}

export function requireKeys(
  tool: string,
  option: string,
  keys: readonly string[] | undefined,
  given: object | undefined,
): void {
  for (const key of keys ?? []) {
    if ((given as Record<string, unknown> | undefined)?.[key] !== undefined)
      continue;
    throw new Error(`${tool} needs ${option}.${key}, which is missing.`);
  }
}

/** The model chooses ids, so `constructor` must not find an inherited value. */
export function hasId(byId: object | undefined, id: string): boolean {
  return !!byId && Object.prototype.hasOwnProperty.call(byId, id);
}

/** Gives the refusal, if there is one. */
export async function askApproval(
  { call, entry }: Ready,
  { approve, approvals, signal }: AnyOptions,
): Promise<Failed | undefined> {
  const message = "The call was not approved, so it did not run.";
  const denied = fail(call, "denied", message);
  if (hasId(approvals, call.id))
    return approvals?.[call.id] === true ? undefined : denied;
  if (!entry.approval) return undefined;
  if (signal?.aborted) return denied;
  try {
    const asking = attempt(() => approve?.({ ...call }));
    return (await unlessAborted(signal, asking)) === true ? undefined : denied;
  } catch (cause) {
    return withCause(denied, cause);
  }
}
