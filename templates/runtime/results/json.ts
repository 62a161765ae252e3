import { toBase64 } from "../decode/bytes.js";
import { Masking } from "./masks.js";
import type { Mask } from "../dispatch/table.js";

export type Json =
  string | number | boolean | null | Json[] | { [key: string]: Json };

/** Deeper values would overflow the stack of whatever sends them. */
const MAX_DEPTH = 500;

/**
 * Any value as JSON, without its `@hidden` properties. Copying stops once the
 * JSON's text is sure to be longer than `maxLength`, so the work is bounded.
 * `onStandIn` hears of each value that JSON has no form for.
 */
export function toJson(
  result: unknown,
  toolMasks: readonly Mask[],
  maxLength: number,
  onStandIn?: () => void,
): Json | undefined {
  const masking = new Masking(toolMasks, result);
  const ancestors = new Set<object>();
  let room = maxLength;

  function text(value: string): string {
    const kept = value.slice(0, Math.max(room, 0) + 1);
    room -= kept.length + 1;
    return wellFormed(kept);
  }

  function standIn(words: string): string {
    onStandIn?.();
    return text(words);
  }

  function copy(read: () => unknown, masks: Mask[]): Json | undefined {
    try {
      const value = read();
      if (typeof value !== "object" || value === null) return scalar(value);
      if (ancestors.has(value)) return standIn("[Circular]");
      if (ancestors.size >= MAX_DEPTH) return standIn("[Too deep]");
      ancestors.add(value);
      try {
        return object(value, masking.of(value, masks));
      } finally {
        ancestors.delete(value);
      }
    } catch {
      return standIn("[Unreadable]");
    }
  }

  function scalar(value: unknown): Json | undefined {
    if (value === null || value === !!value || Number.isFinite(value)) {
      room--;
      return value as Json;
    }
    if (typeof value === "number") return standIn(String(value));
    const writable = typeof value === "string" || typeof value === "bigint";
    return writable ? text(String(value)) : undefined;
  }

  function object(value: object, masks: Mask[]): Json | undefined {
    // Unlike `instanceof`, the tag holds for values from another realm.
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    const property = (key: string) => (value as Record<string, unknown>)[key];
    if (tag === "Uint8Array" || tag === "ArrayBuffer") {
      const bytes = new Uint8Array(value as ArrayBuffer);
      return text(toBase64(bytes.subarray(0, Math.max(room, 0) + 3)));
    }
    if (tag === "Error" || value instanceof Error) {
      // Its stack, cause and other fields often hold requests and credentials.
      return record(["name", "message"], property, masks);
    }
    const toJSON = property("toJSON");
    const shown: unknown =
      typeof toJSON === "function" ? toJSON.call(value) : value;
    if (tag === "Date" && shown === null) return standIn("Invalid Date");
    if (shown !== value) {
      const reshaped =
        masks.length > 0 &&
        typeof shown === "object" &&
        Object.keys(shown ?? {}).some((key) => !(key in value));
      return copy(() => shown, reshaped ? masking.everywhere : masks);
    }
    if (tag === "Map") return map(value as Map<unknown, unknown>, masks);
    if (tag === "Set" || tag.endsWith("Array")) {
      return list(value as Iterable<unknown>, masks);
    }
    if (tag === "RegExp") return text(String(value));
    if (["String", "Number", "Boolean", "BigInt"].includes(tag)) {
      return scalar(value.valueOf());
    }
    const keys = Object.keys(value);
    if (keys.length === 0 && tag !== "Object") return standIn(`[${tag}]`);
    if (isPrivateRejection(value)) {
      return copy(() => ({ ...value, reason: "It failed." }), masks);
    }
    // A hidden getter of a class keeps its value under some other key.
    const storedElsewhere = masks.some(({ hide }) =>
      hide?.some((key) => key in value && !keys.includes(key)),
    );
    return record(keys, property, storedElsewhere ? masking.everywhere : masks);
  }

  function map(value: Map<unknown, unknown>, masks: Mask[]): Json {
    const keys = [...value.keys()];
    if (keys.some((key) => Object(key) === key)) {
      return list(value, masks.length > 0 ? masking.everywhere : masks);
    }
    return record(keys, (key) => value.get(key), masks);
  }

  function list(items: Iterable<unknown>, masks: Mask[]): Json {
    const copied: Json[] = [];
    room--;
    for (const item of items) {
      if (room < 0) break;
      const below = masking.below(masks, String(copied.length));
      copied.push(copy(() => item, below) ?? null);
      if (copied.length > 1) room--;
    }
    return copied;
  }

  function record<Key>(
    keys: readonly Key[],
    read: (key: Key) => unknown,
    masks: Mask[],
  ): Json {
    const copied: [string, Json][] = [];
    room--;
    for (const key of keys) {
      if (room < 0) break;
      const name = String(key);
      if (masks.some(({ hide }) => hide?.includes(name))) continue;
      const item = copy(() => read(key), masking.below(masks, name));
      if (item === undefined) continue;
      copied.push([wellFormed(name), item]);
      room -= name.length;
    }
    return Object.fromEntries(copied);
  }

  return copy(() => result, toolMasks.slice(0, 1));
}

/** `Promise.allSettled` turns an exception into a value, but not a public one. */
function isPrivateRejection(value: object): boolean {
  if (!("status" in value && "reason" in value)) return false;
  const { status, reason } = value;
  const exposed = (reason as { expose?: unknown } | null)?.expose === true;
  return status === "rejected" && reason instanceof Error && !exposed;
}

/** Providers refuse a request that holds half a surrogate pair. */
export function wellFormed(text: string): string {
  return text.replace(/[\ud800-\udfff]/gu, "\ufffd");
}
