import type { Issue, Parsed } from "../../dispatch/calls.js";
import type { Toolset } from "../../dispatch/table.js";
import { ENVELOPE_KEY, isEnvelope, mendAnswer } from "./repairs.js";
import { findJson, type AnswerRoot } from "./find-json.js";
import {
  decodeArguments,
  type Decoded,
  type ParseOptions,
  type Timing,
} from "../arguments.js";
import type { Decode, Fields } from "../decoder.js";
import { checkText, MAX_BYTES, MAX_DEPTH, MAX_VALUES } from "../limits.js";
import type { Fault } from "../pass.js";
import {
  toolSchema,
  type SchemaRow,
  type SchemaWithStrictForm,
} from "../standard-schema.js";

export type AnswerName<T extends Toolset> = keyof T["answers"] & string;

export interface AnswerParser {
  name: string;
  decode: Decode<unknown>;
  root: AnswerRoot;
  /** The keys of the choices that `decode` cannot do without. */
  choices: string[];
}

export type AnswerSchemas<T extends Toolset> = {
  readonly [Name in AnswerName<T>]: SchemaWithStrictForm<T["answers"][Name]>;
};

export type ParseAnswer<T extends Toolset> = <Name extends AnswerName<T>>(
  name: Name,
  raw: unknown,
  options?: ParseOptions,
) => Parsed<T["answers"][Name]>;

/** Ties a decoder to the type that was marked, so that the two cannot drift apart. */
export function answerParser<Answer>(
  name: string,
  decode: Decode<Answer>,
  root: AnswerRoot,
  ...choices: string[]
): AnswerParser {
  return { name, decode, root, choices };
}

export function answerNamed(
  parsers: readonly AnswerParser[],
  name: string,
): AnswerParser {
  const parser = parsers.find((each) => each.name === name);
  if (parser) return parser;
  const names = parsers.map((each) => each.name).join(", ") || "none";
  throw new TypeError(`No type ${name} is marked @answer. Marked: ${names}.`);
}

/** Each round of mending decodes again, so a long answer gets one. */
const MENDING_ROUNDS = 6;
const SHORT_ANSWER = 65_536;

export interface AnswerReading {
  timing: Timing;
  /** A string is the answer itself, and not text that holds it. */
  isValue?: boolean;
  /** The model was shown the answer inside its envelope. */
  isEnveloped?: boolean;
}

/** Never throws or rejects. */
export function readAnswer(
  parser: AnswerParser,
  raw: unknown,
  options: ParseOptions | undefined,
  { timing, isValue, isEnveloped }: AnswerReading,
): Parsed<unknown> | Promise<Parsed<unknown>> {
  const repairs: Issue[] = [];
  let value = raw;
  let rounds = 1;
  if (typeof raw === "string" && !isValue) {
    const read = readAnswerText(raw, parser.root, options);
    if (read.ok === false)
      return { ok: false, error: { kind: read.kind, message: read.message } };
    value = read.value;
    for (const message of read.repairs) repairs.push({ path: "", message });
    if (raw.length <= SHORT_ANSWER) rounds = MENDING_ROUNDS;
  }
  if (isEnveloped && isEnvelope(value)) value = value[ENVELOPE_KEY];

  let faults: readonly Fault[] = [];
  // In a box, null and strings are not taken for no arguments or for JSON text.
  const decode: Decode<unknown> = (box, d, key) => {
    ({ faults } = d);
    return parser.decode((box as Fields)[ENVELOPE_KEY], d, key);
  };
  const decodeValue = (): Decoded<unknown> =>
    decodeArguments({ decode }, { [ENVELOPE_KEY]: value }, options);
  let decoded = decodeValue();
  while (rounds-- > 0 && decoded.ok === false && decoded.error.issues) {
    const mended = mendAnswer(value, parser, faults, repairs);
    if (mended === value) break;
    value = mended;
    decoded = decodeValue();
  }
  if (decoded.ok === false) return aboutAnswer(decoded);
  const repaired = { ...decoded, repairs: [...repairs, ...decoded.repairs] };
  const checked = decoded.rules?.apply(repaired, timing, {}) ?? repaired;
  return "then" in checked ? checked.then(aboutAnswer) : aboutAnswer(checked);
}

function readAnswerText(
  text: string,
  root: AnswerRoot,
  options: ParseOptions | undefined,
): ReturnType<typeof findJson> {
  const maxValues = options?.maxValues ?? MAX_VALUES;
  try {
    checkText(text, options?.maxArgumentBytes ?? MAX_BYTES, maxValues);
    return findJson(text, root, options?.maxDepth ?? MAX_DEPTH, maxValues);
  } catch {
    const message = "The answer is too large.";
    return { ok: false, kind: "too_large", message };
  }
}

/** The decoder's failures speak of arguments. */
function aboutAnswer(parsed: Parsed<unknown>): Parsed<unknown> {
  if (parsed.ok === true) return parsed;
  parsed.error.message = parsed.error.message
    .replace(/^The arguments are/, "The answer is")
    .replace(/^The arguments hold/, "The answer holds")
    .replace(
      "these arguments is asynchronous. Use dispatch",
      "this answer is asynchronous. Use run",
    )
    .replace(/^- arguments:/m, "- answer:");
  return parsed;
}

export function bindParseAnswer<T extends Toolset>(
  parsers: readonly AnswerParser[],
): ParseAnswer<T> {
  const bound = (name: string, raw: unknown, options?: ParseOptions) =>
    readAnswer(answerNamed(parsers, name), raw, options, { timing: "now" });
  return bound as never;
}

/** Adds each answer's Standard Schema to the tools'. Only a strict form has an envelope. */
export function withAnswerSchemas<Bound>(
  toolSchemas: object,
  parsers: readonly AnswerParser[],
  rows: readonly SchemaRow[],
): Bound {
  const schemas = rows.map(([name, natural, strict]) => {
    const parser = answerNamed(parsers, name);
    const checker = (isEnveloped: boolean) => (value: unknown) =>
      readAnswer(parser, value, undefined, {
        timing: "soon",
        isValue: parser.root === "other",
        isEnveloped,
      });
    const strictForm = toolSchema(
      typeof strict === "string"
        ? `${name} has no strict form: ${strict}.`
        : strict,
      checker(parser.root !== "object"),
    );
    return [
      name,
      { ...toolSchema(natural, checker(false)), strict: strictForm },
    ];
  });
  return { ...toolSchemas, ...Object.fromEntries(schemas) } as Bound;
}
