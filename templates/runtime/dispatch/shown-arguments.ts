// A schema's default or a DTO's initialiser may fill in a hidden property. The
// function needs it, but whoever is asked about the call must not see it.
import { toJson, type Json } from "../results/json.js";
import type { Projection } from "../results/projection.js";
import type { Parsed } from "./calls.js";
import type { ToolEntry } from "./table.js";

const shownOfArguments = /* @__PURE__ */ new WeakMap<object, Projection>();

/** Remembers what may be shown of parsed arguments, wherever they go from here. */
export function noteShown(
  { shownArguments }: ToolEntry,
  parsed: Parsed<unknown>,
): Parsed<unknown> {
  if (shownArguments && parsed.ok && Object(parsed.value) === parsed.value)
    shownOfArguments.set(parsed.value as object, shownArguments);
  return parsed;
}

export function showArguments(parsed: unknown): Json {
  return toJson(parsed, shownOfArguments.get(parsed as object));
}
