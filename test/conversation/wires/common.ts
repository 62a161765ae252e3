// A wire plays one provider. It writes a neutral reply, `{ text, calls, stop }`,
// as a response or as events, and reads a request back into a neutral view:
// `{ tools, choice, entries }`, where an entry is a `prompt`, `text`,
// `signature`, `call` or `result`.

export const SIGNATURE = "c2lnbmVk";

/** Every reply reads 100 tokens, 30 from the cache, and writes 20, 5 in thought. */
export const USAGE = { input: 100, output: 20, cacheRead: 30, cacheWrite: 0 };

export const pieces = (text = "") => text.match(/[^]{1,7}/g) ?? [];

export const sse = (event, name = undefined) =>
  `${name ? `event: ${name}\n` : ""}data: ${JSON.stringify(event)}\n\n`;

/** Arguments for an API that sends objects, where bad JSON can only be a string. */
export function objectOf(args) {
  try {
    return JSON.parse(args);
  } catch {
    return args;
  }
}

export function demand(condition, complaint) {
  if (!condition) throw new Error(complaint);
}
