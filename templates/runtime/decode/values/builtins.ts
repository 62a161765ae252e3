// Values that travel as strings and arrive as the real thing. Each decoder also
// takes the real thing, since some frameworks validate their own output again.
import { decodeBase64, type Bytes } from "./bytes.js";
import { isDateTime } from "./checks.js";
import { digitsOf } from "./numbers.js";
import type { Decoder } from "../decoder.js";
import type { Key } from "../wording.js";
import { COSTLY } from "../pass.js";
import { platform, type Url } from "../platform.js";

/** Parsing longer digits takes more than linear time. */
const MAX_DIGITS = 4096;

export function date(input: unknown, d: Decoder, key: Key): Date {
  if (input instanceof Date && !Number.isNaN(+input)) return new Date(+input);
  d.work(COSTLY);
  if (typeof input === "string" && isDateTime(input)) {
    const offset = /([+-]\d\d):?(\d\d)?$/.exec(input);
    const zone = offset ? `${offset[1]}:${offset[2] ?? "00"}` : "Z";
    const time = input.slice(11, offset ? offset.index : -1);
    return d.converted(new Date(`${input.slice(0, 10)}T${time}${zone}`));
  }
  const expected =
    "a real date and time with an offset, as in 2030-01-31T09:30:00Z";
  return d.refuse(key, expected, input);
}

export function bigint(input: unknown, d: Decoder, key: Key): bigint {
  if (typeof input === "bigint") return input;
  const isText = typeof input === "string" || (d.careful && digitsOf(input));
  const text = isText ? d.string(input, key) : "";
  d.work(text.length >> 1);
  if (text.length <= MAX_DIGITS && /^-?\d+$/.test(text))
    return d.converted(BigInt(text));
  return d.refuse(key, `a string of 1 to ${MAX_DIGITS} digits`, input);
}

export function url(input: unknown, d: Decoder, key: Key): Url {
  const sent = input instanceof platform.URL ? input.href : input;
  return convert(sent, d, key, "an absolute URL", (t) => new platform.URL(t));
}

export function bytes(input: unknown, d: Decoder, key: Key): Bytes {
  if (input instanceof Uint8Array) return new Uint8Array(input);
  return convert(input, d, key, "base64", (text) => {
    // `atob` skips spaces, and would make bytes of a plain sentence.
    if (text.includes(" ")) throw new SyntaxError("not base64");
    return decodeBase64(text);
  });
}

function convert<T>(
  input: unknown,
  d: Decoder,
  key: Key,
  expected: string,
  build: (text: string) => T,
): T {
  if (typeof input !== "string") return d.refuse(key, expected, input);
  d.spend(input.length);
  d.work(COSTLY);
  try {
    return d.converted(build(input));
  } catch {
    return d.refuse(key, expected, input);
  }
}
