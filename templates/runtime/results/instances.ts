// What is read of errors, class instances and settled promises.
import type { Layout } from "./layout.js";

export type Properties = Record<string, unknown>;

/** Stands for the value of a getter that threw. */
export const UNREADABLE = {
  toJSON(): never {
    throw new Error("The property could not be read.");
  },
};

/** An error's stack, cause and undeclared fields often hold requests and credentials. */
export function errorFields(error: object, layout: Layout): Properties {
  const declared = Object.keys(error).filter((key) => layout.fields.has(key));
  return copyOf(error, ["name", "message", ...declared], layout);
}

/** An instance's own properties, then the declared getters of its class. */
export function withGetters(value: object, layout: Layout): Properties {
  const getters = [...layout.fields.keys()].filter(
    (key) =>
      key in value &&
      !(key in Object.prototype) &&
      !Object.prototype.hasOwnProperty.call(value, key),
  );
  if (getters.length === 0) return value as Properties;
  return copyOf(value, [...Object.keys(value), ...getters], layout);
}

function copyOf(value: object, keys: string[], layout: Layout): Properties {
  const copy = Object.create(null) as Properties;
  keys.forEach((key, position) => {
    if (!layout.fieldAt(position, key).layout) return;
    try {
      copy[key] = (value as Properties)[key];
    } catch {
      copy[key] = UNREADABLE;
    }
  });
  return copy;
}

/** In data of no type, tells what `Promise.allSettled` made from a rejected order. */
export function isSettled(value: Properties, holder: unknown): boolean {
  const { status, reason } = value;
  if (status !== "rejected") return false;
  if (reason instanceof Error) return true;
  const isLikely = typeof reason === "object" || Array.isArray(holder);
  return isLikely && Object.keys(value).length === 2;
}

export function isExposed(reason: unknown): boolean {
  return (reason as { expose?: unknown } | null | undefined)?.expose === true;
}
