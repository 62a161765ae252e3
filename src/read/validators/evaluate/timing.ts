// Runs in the evaluating thread. zod must be told beforehand whether to wait: its
// asynchronous parse is slower, and its synchronous one abandons a promise halfway.
import type { Validator } from "../../../model/validator.js";
import type { Foreign } from "./converters.js";

/** For zod 4. Undefined if it has a callback that may or may not give a promise. */
export function timingOfZod(schema: Foreign): Validator["timing"] {
  let hasCallback = false;
  const parts = new Set([schema]);
  for (const { _zod } of parts) {
    const { def } = _zod;
    const callbacks = [def.fn, def.transform];
    if (callbacks.some((each) => each?.constructor.name === "AsyncFunction"))
      return "async";
    hasCallback ||=
      def.check === "custom" ||
      def.type === "promise" ||
      callbacks.some(Boolean);
    // By name, since reading a default would run it.
    for (const key of HOLDS_SCHEMAS)
      for (const part of [def[key]].flat()) if (part?._zod) parts.add(part);
    for (const part of Object.values(def.shape ?? {})) parts.add(part);
    if (def.type === "lazy") parts.add(_zod.innerType);
  }
  return hasCallback ? undefined : "sync";
}

const HOLDS_SCHEMAS =
  "checks innerType element catchall options left right items rest keyType valueType in out schema".split(
    " ",
  );
