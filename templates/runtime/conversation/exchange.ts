import type { Adapter, Reader, SendOptions } from "./adapter.js";

export type Sender = (body: object, options: SendOptions) => unknown;

export function sender(adapter: Adapter, client: unknown): Sender {
  if (typeof client === "function") return client as Sender;
  if (adapter.clientKey in Object(client)) {
    return (body, options) => adapter.send(client as never, body, options);
  }
  throw new TypeError(
    `The client must be a function, or an SDK client that has .${adapter.clientKey}.`,
  );
}

/** Sends one request. An abort ends it at once, even if the client goes on. */
export async function exchange(
  send: Sender,
  body: object,
  reader: Reader<unknown>,
  options: SendOptions,
): Promise<void> {
  const { signal } = options;
  let stop = () => {};
  const aborted = new Promise<void>((resolve) => (stop = resolve));
  signal?.addEventListener("abort", stop);
  try {
    const reading = read(send(body, options), reader, options);
    await Promise.race([reading, aborted]);
  } catch (error) {
    if (!signal?.aborted) throw error;
  } finally {
    signal?.removeEventListener("abort", stop);
  }
}

async function read(
  sending: unknown,
  reader: Reader<unknown>,
  { signal }: SendOptions,
): Promise<void> {
  const reply = await sending;
  if (signal?.aborted) return;
  if (typeof reply !== "object" || reply === null || "bodyUsed" in reply) {
    throw new TypeError("The client must give a parsed response or a stream.");
  }
  // Bedrock wraps its events in `{ stream }`.
  const events = [reply, (reply as { stream?: unknown }).stream].find(isStream);
  if (!events) return reader.response(reply as never);
  for await (const event of events) {
    if (signal?.aborted) return;
    reader.event(event);
  }
}

function isStream(value: unknown): value is AsyncIterable<never> {
  const object = Object(value);
  return Symbol.asyncIterator in object || Symbol.iterator in object;
}
