import type { Signal } from "../decode/platform.js";

interface Watch {
  handlers: Set<() => void>;
  listener: () => void;
}

// Calls share one listener, since Node warns when a signal has more than ten.
const watches = /* @__PURE__ */ new WeakMap<Signal, Watch>();

/** Calls `handler` when the signal aborts. Gives the way to stop watching. */
export function watchAbort(
  signal: Signal | undefined,
  handler: () => void,
): () => void {
  if (!signal) return () => undefined;
  const watch: Watch = watches.get(signal) ?? {
    handlers: new Set(),
    listener: () => watch.handlers.forEach((each) => each()),
  };
  watches.set(signal, watch);
  if (watch.handlers.size === 0)
    signal.addEventListener("abort", watch.listener);
  watch.handlers.add(handler);
  return () => {
    watch.handlers.delete(handler);
    if (watch.handlers.size === 0) {
      signal.removeEventListener("abort", watch.listener);
    }
  };
}

/** Waits for `work`, but gives `undefined` as soon as the signal aborts. */
export function unlessAborted<Value>(
  signal: Signal | undefined,
  work: Promise<Value>,
): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) resolve(undefined);
    const unwatch = watchAbort(signal, () => resolve(undefined));
    work.finally(unwatch).then(resolve, reject);
  });
}
