import { TooLarge } from "./pass.js";
import { platform } from "./platform.js";

export const MAX_BYTES = 16_777_216;
export const MAX_DEPTH = 128;

/** A value takes two characters, so no text of up to 1 MiB holds more. */
export const MAX_VALUES = 524_288;

/** A step is an item, or half of trying it as one member of a union. */
export const STEPS_PER_VALUE = 6;

/** Throws before `JSON.parse` can turn a few megabytes into hundreds. */
export function checkText(
  text: string,
  maxBytes: number,
  maxValues: number,
): void {
  if (text.length * 3 > maxBytes && exceeds(text, maxBytes))
    throw new TooLarge("size");
  if (text.length > maxValues * 2 && holdsMore(text, maxValues))
    throw new TooLarge("values");
}

function exceeds(text: string, maxBytes: number): boolean {
  if (text.length > maxBytes) return true;
  return new platform.TextEncoder().encode(text).length > maxBytes;
}

/** Each value but the outermost follows a comma or an opening bracket. */
function holdsMore(text: string, maxValues: number): boolean {
  let count = 1;
  for (let at = 0; at < text.length && count <= maxValues; at++) {
    const code = text.charCodeAt(at);
    if (code === 0x22) at = endOfString(text, at);
    else if (code === 0x2c) count++;
    // Either opening bracket, unless its closing one is next.
    else if ((code | 0x20) === 0x7b && text.charCodeAt(at + 1) !== code + 2)
      count++;
  }
  return count > maxValues;
}

function endOfString(text: string, start: number): number {
  const quote = text.indexOf('"', start + 1);
  if (quote < 0) return text.length;
  if (text.charCodeAt(quote - 1) !== 0x5c) return quote;
  let at = start + 1;
  for (; at < text.length && text.charCodeAt(at) !== 0x22; at++)
    if (text.charCodeAt(at) === 0x5c) at++;
  return at;
}
