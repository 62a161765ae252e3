import type {
  ArgumentLimits,
  FailureKind,
  Issue,
  Parsed,
} from "../dispatch/calls.js";
import { Decoder, type Decode } from "./decoder.js";
import { readJson } from "./json/text.js";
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

/** Whether the caller cannot wait for a schema, would rather not, or will. */
export type Timing = "now" | "soon" | "wait";

export type ParseOptions = ArgumentLimits & { choices?: object | undefined };

type Success<T> = Extract<Parsed<T>, { ok: true }>;

/** Runs the schemas that a value is marked for. Only the decoders that need it link it in. */
export interface Rules {
  /** Never throws or rejects. `raw` is what was decoded. */
  apply(
    decoded: Success<unknown>,
    timing: Timing,
    raw: unknown,
  ): Parsed<unknown> | Promise<Parsed<unknown>>;
  /** Gives the schemas' input, serialised. Parsing that same object runs no schema again. */
  store(
    decoded: Success<unknown>,
    serialise: (input: unknown) => unknown,
  ): Promise<Parsed<unknown>>;
}

/** With `rules`, the value is not to be used until they are applied. */
export type Decoded<T> = Parsed<T> & { rules?: Rules };

/** Turns what a model sent into a tool's arguments. Never throws. */
export function parse<T>(
  entry: { decode: Decode<T> },
  raw: unknown,
  limits?: ParseOptions,
): Parsed<T> {
  return parseEventually(entry, raw, limits, "now") as Parsed<T>;
}

/** As `parse`, but gives a promise where it waits for a schema. */
export function parseEventually<T>(
  entry: { decode: Decode<T> },
  raw: unknown,
  limits?: ParseOptions,
  timing: Timing = "wait",
): Parsed<T> | Promise<Parsed<T>> {
  const decoded = decodeArguments(entry, raw, limits);
  if (!decoded.rules) return decoded;
  return decoded.rules.apply(decoded as Success<T>, timing, raw) as Parsed<T>;
}

/** The first half of parsing, in which none of the project's code runs. */
export function decodeArguments<T>(
  { decode }: { decode: Decode<T> },
  raw: unknown,
  limits?: ParseOptions,
): Decoded<T> {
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
  const { rules } = d;
  d.reset();
  if (sharedDecoder !== d) sharedDecoder = d;
  isSharedDecoderIdle = true;
  return success(value, repairs, rules);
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
    if (d.faultCount === 0) return success(value, takeRepairs(d), d.rules);
  } catch (error) {
    // The faults that were found by then say more than the limit does.
    const isOutOfWork = error instanceof TooLarge && error.message === "work";
    if (!isOutOfWork || d.faults.length === 0) throw error;
  }
  return invalidArguments(withHints(d.faults));
}

function success<T>(
  value: T,
  repairs: readonly Issue[],
  rules: Rules | undefined,
): Decoded<T> {
  return rules
    ? { ok: true, value, repairs, rules }
    : { ok: true, value, repairs };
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
