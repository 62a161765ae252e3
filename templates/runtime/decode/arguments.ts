import type {
  ArgumentLimits,
  FailureKind,
  Issue,
  Parsed,
} from "../dispatch/calls.js";
import { Decoder, type Decode } from "./decoder.js";
import { readJson } from "./json-text.js";
import {
  checkText,
  MAX_BYTES,
  MAX_DEPTH,
  MAX_VALUES,
  STEPS_PER_VALUE,
} from "./limits.js";
import { MAX_FAULTS, TooLarge, type Fault } from "./pass.js";
import { choices, shorten } from "./wording.js";

const LINES_SHOWN = 10;
const NO_REPAIRS: readonly Issue[] = /* @__PURE__ */ Object.freeze([]);

/** Kept between calls, since making one costs as much as a small decoding. */
let sharedDecoder: Decoder | undefined;
let isSharedDecoderIdle = false;

/** Turns what a model sent into a tool's arguments. Never throws. */
export function parse<T>(
  { decode }: { decode: Decode<T> },
  raw: unknown,
  limits?: ArgumentLimits & { choices?: object | undefined },
): Parsed<T> {
  const maxBytes = limits?.maxArgumentBytes ?? MAX_BYTES;
  const maxDepth = limits?.maxDepth ?? MAX_DEPTH;
  const maxValues = limits?.maxValues ?? MAX_VALUES;
  try {
    if (typeof raw === "string") checkText(raw, maxBytes, maxValues);
    const lists = limits?.choices && new Map(Object.entries(limits.choices));
    return (
      quickly(decode, raw, maxBytes, maxDepth, maxValues, lists) ??
      carefully(decode, raw, maxBytes, maxDepth, maxValues, lists)
    );
  } catch (error) {
    // A RangeError is the stack's own limit, under a generous `maxDepth`.
    if (!(error instanceof TooLarge || error instanceof RangeError))
      return failure("invalid_arguments", "The arguments are not plain data.");
    const excesses: Record<string, string> = {
      size: `are larger than ${maxBytes} bytes`,
      values: `hold more than ${maxValues} values`,
      work: "hold too many values to check",
    };
    const excess =
      excesses[error.message] ?? `are nested deeper than ${maxDepth} levels`;
    return failure("too_large", `The arguments ${excess}.`);
  }
}

function quickly<T>(
  decode: Decode<T>,
  raw: unknown,
  maxBytes: number,
  maxDepth: number,
  maxValues: number,
  lists: Decoder["choices"],
): Parsed<T> | undefined {
  const isText = typeof raw === "string";
  const input = isText ? parseJson(raw) : raw;
  if (input === undefined) return undefined;
  const d = isSharedDecoderIdle ? sharedDecoder! : new Decoder();
  isSharedDecoderIdle = false;
  d.inPlace = isText;
  d.sizeBudget = maxBytes;
  d.workBudget = maxValues * STEPS_PER_VALUE;
  d.maxDepth = maxDepth;
  d.choices = lists;
  const value = decode(input, d, "");
  d.spend(0);
  if (d.faultCount > 0) return undefined;
  const repairs = d.nullCount > 0 ? takeRepairs(d) : NO_REPAIRS;
  d.reset();
  if (sharedDecoder !== d) sharedDecoder = d;
  isSharedDecoderIdle = true;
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
  maxValues: number,
  lists: Decoder["choices"],
): Parsed<T> {
  const d = new Decoder();
  d.careful = true;
  d.faultBudget = MAX_FAULTS;
  d.sizeBudget = maxBytes;
  d.workBudget = maxValues * STEPS_PER_VALUE;
  d.maxDepth = maxDepth;
  d.choices = lists;

  let input = raw;
  for (let layer = 0; layer < 3 && typeof input === "string"; layer++) {
    if (input.trim() === "") {
      input = undefined;
      break;
    }
    const read = readJson(input, maxDepth, maxValues);
    if (read.ok === false) return failure(read.kind, read.message);
    if (layer > 0) d.repair("", "read JSON out of a string", input);
    for (const message of read.repairs) d.repair("", message, input);
    input = read.value;
  }
  input ??= d.repair("", "read no arguments as {}", {});

  try {
    const value = decode(input, d, "");
    d.spend(0);
    if (d.faultCount === 0) return { ok: true, value, repairs: takeRepairs(d) };
  } catch (error) {
    // The faults that were found by then say more than the limit does.
    const isOutOfWork = error instanceof TooLarge && error.message === "work";
    if (!isOutOfWork || d.faults.length === 0) throw error;
  }
  return invalidArguments(withHints(d.faults));
}

function takeRepairs(d: Decoder): Issue[] {
  const repairs = d.repairs.splice(0);
  const unlisted = d.repairCount + d.nullCount - repairs.length;
  if (unlisted > 0)
    repairs.push({ path: "", message: `made ${unlisted} more repairs` });
  return repairs;
}

/** Only the lines that the model is shown get a guess at what it meant. */
function withHints(faults: readonly Fault[]): Issue[] {
  return faults.slice(0, MAX_FAULTS).map((fault, i) => {
    const { path, message, sent, allowed } = fault;
    if (!allowed) return { path, message };
    const hinted = i < LINES_SHOWN ? sent : undefined;
    return { path, message: `${message}. ${choices(hinted, [...allowed])}` };
  });
}

/** The failure that tells a model of the first of these issues. */
export function invalidArguments(issues: Issue[]): Parsed<never> {
  const lines = issues.slice(0, LINES_SHOWN).map(({ path, message }) => {
    return `- ${shorten(path || "arguments", 100)}: ${shorten(message, 250)}`;
  });
  const more = issues.length - lines.length;
  if (more > 0)
    lines.push(`- and ${issues.length < MAX_FAULTS ? more : "many"} more`);
  const message = `The arguments are invalid:\n${lines.join("\n")}`;
  return { ok: false, error: { kind: "invalid_arguments", message, issues } };
}

function failure(kind: FailureKind, message: string): Parsed<never> {
  return { ok: false, error: { kind, message } };
}
