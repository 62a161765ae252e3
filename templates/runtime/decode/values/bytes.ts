import { platform } from "../platform.js";

/** The type of a new `Uint8Array`, which is generic only in newer compilers. */
export type Bytes = ReturnType<typeof Uint8Array.of>;

export function decodeBase64(base64: string): Bytes {
  const binary = platform.atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** Bytes that `JSON.stringify` writes as base64, not as a key for each byte. */
export function fromBase64(base64: string): Uint8Array {
  const bytes = decodeBase64(base64);
  return Object.defineProperty(bytes, "toJSON", {
    value: () => toBase64(bytes),
  });
}

/** Takes bytes as they are, or in any form that a trip through JSON leaves. */
export function toBytes(value: unknown): Uint8Array {
  if (ArrayBuffer.isView(value)) return value as Uint8Array;
  if (typeof value === "string") return fromBase64(value);
  const { data } = value as { data?: number[] };
  return Uint8Array.from(data ?? Object.values(value as number[]));
}

export function joinBytes(chunks: readonly Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(
    chunks.reduce((sum, { length }) => sum + length, 0),
  );
  let at = 0;
  for (const chunk of chunks) {
    joined.set(chunk, at);
    at += chunk.length;
  }
  return joined;
}

export function toBase64(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  }
  return platform.btoa(binary);
}
