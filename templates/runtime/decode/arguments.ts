import type {
  ArgumentLimits,
  FailureKind,
  Issue,
  Parsed,
} from "../dispatch/calls.js";
import { shorten } from "./wording.js";
import { Decoder, TooLarge, type Decode, type Repairs } from "./decoder.js";
import { readJson } from "./json-reader.js";
import { platform } from "./platform.js";

const MAX_BYTES = 16 * 1024 * 1024;
const MAX_DEPTH = 128;
const LINES_SHOWN = 10;
const NO_REPAIRS: readonly Issue[] = /* @__PURE__ */ Object.freeze([]);

/** Kept between calls, since making one costs as much as a small decoding. */
let last: Decoder | undefined;

/** Turns what a model sent into a tool's arguments. Never throws. */
export function parse<T>(
  { decode }: { decode: Decode<T> },
  raw: unknown,
  limits?: ArgumentLimits,
): Parsed<T> {
  const maxBytes = limits?.maxArgumentBytes ?? MAX_BYTES;
  const maxDepth = limits?.maxDepth ?? MAX_DEPTH;
  try {
    if (typeof raw === "string" && exceeds(raw, maxBytes))
      throw new TooLarge("size");
    return (
      quickly(decode, raw, maxBytes, maxDepth) ??
      carefully(decode, raw, maxBytes, maxDepth)
    );
  } catch (error) {
    // A RangeError is the stack's own limit, under a generous `maxDepth`.
    if (!(error instanceof TooLarge || error instanceof RangeError))
      return failure("invalid_arguments", "The arguments are not plain data.");
    return failure(
      "too_large",
      error.message === "size"
        ? `The arguments are larger than ${maxBytes} bytes.`
        : `The arguments are nested deeper than ${maxDepth} levels.`,
    );
  }
}

function exceeds(text: string, maxBytes: number): boolean {
  if (text.length * 3 <= maxBytes) return false;
  if (text.length > maxBytes) return true;
  return new platform.TextEncoder().encode(text).length > maxBytes;
}

function quickly<T>(
  decode: Decode<T>,
  raw: unknown,
  maxBytes: number,
  maxDepth: number,
): Parsed<T> | undefined {
  const isText = typeof raw === "string";
  const input = isText ? parseJson(raw) : raw;
  const d = last?.isIdle ? last : (last = new Decoder());
  d.isIdle = false;
  d.keeps = isText;
  d.room = maxBytes;
  d.maxDepth = maxDepth;
  const value = decode(input, d, "");
  d.spend(0);
  if (d.faults > 0) return (last = undefined);
  const repairs =
    d.repairs.length > 0 ? listed(d.repairs.splice(0)) : NO_REPAIRS;
  d.strictForms = 0;
  d.memory = undefined;
  d.isIdle = true;
  return { ok: true, value, repairs };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function carefully<T>(
  decode: Decode<T>,
  raw: unknown,
  maxBytes: number,
  maxDepth: number,
): Parsed<T> {
  const d = new Decoder();
  d.careful = true;
  d.room = maxBytes;
  d.maxDepth = maxDepth;

  let input = raw;
  for (let layer = 0; layer < 3 && typeof input === "string"; layer++) {
    if (input.trim() === "") {
      input = undefined;
      break;
    }
    const read = readJson(input, maxDepth);
    if (read.ok === false) return failure(read.kind, read.message);
    if (layer > 0) d.repair("", "read JSON out of a string", input);
    for (const message of read.repairs) d.repair("", message, input);
    input = read.value;
  }
  input ??= d.repair("", "read no arguments as {}", {});

  const value = decode(input, d, "");
  d.spend(0);
  if (d.faults === 0) return { ok: true, value, repairs: listed(d.repairs) };
  const lines = d.issues.slice(0, LINES_SHOWN).map(({ path, message }) => {
    return `- ${shorten(path || "arguments", 100)}: ${shorten(message, 250)}`;
  });
  if (d.faults > lines.length)
    lines.push(`- and ${d.faults - lines.length} more`);
  const message = `The arguments are invalid:\n${lines.join("\n")}`;
  const error = { kind: "invalid_arguments" as const, message };
  return { ok: false, error: { ...error, issues: d.issues } };
}

function listed(repairs: Repairs, list: Issue[] = []): Issue[] {
  for (const repair of repairs) {
    if (Array.isArray(repair)) listed(repair, list);
    else list.push(repair);
  }
  return list;
}

function failure(kind: FailureKind, message: string): Parsed<never> {
  return { ok: false, error: { kind, message } };
}
