import { platform } from "../decode/platform.js";

/** Providers refuse a request that holds half a surrogate pair. */
export function wellFormed(text: string): string {
  return text.replace(/[\ud800-\udfff]/gu, "\ufffd");
}

/** An object's key with its colon, ready to be copied four bytes at a time. */
export interface JsonLabel {
  words: number[];
  size: number;
}

const FIRST_SIZE = 1 << 14;
/** A larger buffer is not kept for the next result. */
const MAX_SPARE_SIZE = 1 << 21;
/** Past this, the platform encodes a string more quickly than a loop does. */
const MAX_LOOPED = 200;

/** Taken while it is in use, since a getter may have another result written. */
let spareBuffer: JsonBuffer | undefined;

export function takeBuffer(): JsonBuffer {
  const buffer = spareBuffer ?? new JsonBuffer();
  spareBuffer = undefined;
  return buffer;
}

export function jsonLabel(key: string): JsonLabel {
  const buffer = takeBuffer();
  buffer.key(key);
  return buffer.toLabel();
}

/** Builds JSON as UTF-8, which leaves no garbage, unlike joining short strings. */
export class JsonBuffer {
  /** In bytes. An earlier value takes back what was written since. */
  size = 0;
  private capacity = FIRST_SIZE;
  private bytes = new Uint8Array(FIRST_SIZE);
  private view = new DataView(this.bytes.buffer);
  private readonly encoder = new platform.TextEncoder();
  private readonly decoder = new platform.TextDecoder();

  byte(code: number): void {
    this.reserve(1);
    this.bytes[this.size++] = code;
  }

  ascii(text: string): void {
    const { length } = text;
    this.reserve(length);
    const { bytes, size } = this;
    for (let i = 0; i < length; i++) bytes[size + i] = text.charCodeAt(i);
    this.size = size + length;
  }

  key(text: string): void {
    this.string(text);
    this.byte(0x3a);
  }

  /** Writes a property's key, after a brace or a comma. */
  label(before: number, label: JsonLabel): void {
    this.reserve(label.size + 4);
    const { view, size } = this;
    const { words } = label;
    this.bytes[size] = before;
    for (let i = 0; i < words.length; i++) {
      view.setInt32(size + 1 + 4 * i, words[i] as number, true);
    }
    this.size = size + 1 + label.size;
  }

  string(text: string): void {
    const { length } = text;
    if (length > MAX_LOOPED) return this.encode(text);
    this.reserve(length + 2);
    const { bytes } = this;
    const at = this.size + 1;
    bytes[at - 1] = 0x22;
    for (let i = 0; i < length; i++) {
      const code = text.charCodeAt(i);
      // Beyond ASCII, a backslash, a quote or a control character.
      if (
        code > 0x7e ||
        code === 0x5c ||
        (code < 0x23 && (code === 0x22 || code < 0x20))
      ) {
        return this.encode(text);
      }
      bytes[(at + i) | 0] = code;
    }
    bytes[at + length] = 0x22;
    this.size = at + length + 1;
  }

  /** Gives the buffer back. */
  toText(): string {
    const text = this.decoder.decode(this.bytes.subarray(0, this.size));
    this.release();
    return text;
  }

  /** Gives the buffer back. */
  toLabel(): JsonLabel {
    const { size } = this;
    const words: number[] = [];
    this.reserve(3);
    for (let at = 0; at < size; at += 4)
      words.push(this.view.getInt32(at, true));
    this.release();
    return { words, size };
  }

  private encode(text: string): void {
    const json = JSON.stringify(wellFormed(text));
    this.reserve(json.length * 3);
    const room = this.bytes.subarray(this.size);
    this.size += this.encoder.encodeInto(json, room).written;
  }

  private reserve(count: number): void {
    if (this.size + count > this.capacity) this.grow(count);
  }

  private grow(count: number): void {
    const written = this.bytes.subarray(0, this.size);
    this.capacity = Math.max(this.size + count, this.capacity * 2);
    this.bytes = new Uint8Array(this.capacity);
    this.bytes.set(written);
    this.view = new DataView(this.bytes.buffer);
  }

  private release(): void {
    this.size = 0;
    keepSpare(this.capacity <= MAX_SPARE_SIZE ? this : undefined);
  }
}

function keepSpare(buffer: JsonBuffer | undefined): void {
  spareBuffer = buffer ?? spareBuffer;
}
