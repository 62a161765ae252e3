// Finds the JSON in what a model wrote. The reading is left to `readJson`.
import { isEqual } from "../values/equality.js";
import { cutOff, type JsonFault } from "../json/reader.js";
import { readJson, type JsonReading } from "../json/text.js";
import { show } from "../wording.js";

/** The kind of JSON that an answer is. Any other is a remark, such as `[1]`. */
export type AnswerRoot = "object" | "array" | "other";

/** A tag around reasoning, or a bracket that is followed as it would be in JSON. */
const LANDMARK =
  /<(\/?)(?:think|thinking|reasoning)>|\{(?=\s*(?:["'“}]|\/[/*]|[^\s{}[\]:]{1,64}\s?:|[\w$]*$))|\[(?=\s*(?:["'“{[\]\d-]|\/[/*]|true|false|null|$))/gi;
const END_OF_REASONING = /<\/(?:think|thinking|reasoning)>/gi;

/** A string, whose quoted words may lack their escapes; a comment; a word; a mark. */
const JSON_TOKEN =
  /"[^"\\]*(?:(?:\\[^]|(?<=\s)"\w[^"\\\n,:]*"(?![,:}\]]))[^"\\]*)*"|'[^'\\]*(?:\\[^][^'\\]*)*'|“[^“”"\\]*”|\/\/.*|\/\*[^]*?(?:\*\/|$)|[\w$+.-]+|\s+|[^]/y;

/** A value that has a key before it or after it is a piece of a broken object. */
const KEY_BEFORE = /["']\s*:\s*$/;
const KEY_AFTER = /\s*,\s*["']?[\w$ -]{1,64}["']\s*:/y;

const MAX_VALUES_IN_PROSE = 1000;

interface Span {
  /** Undefined if the text ends inside the value. */
  json: string | undefined;
  end: number;
  repairs: Set<string>;
}

function matchFrom(pattern: RegExp, text: string, at: number) {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Goes to the closing bracket, rewriting what only JavaScript or a person would write. */
function spanFrom(text: string, start: number, maxValues: number): Span {
  const repairs = new Set<string>();
  const tokens: string[] = [];
  const rewrite = (repair: string, token: string) =>
    repairs.add(repair) && tokens.push(token);
  let depth = 0;
  let last = "";
  let isNewLine = false;
  let at = start;
  while (at < text.length && tokens.length < maxValues * 4) {
    const token = matchFrom(JSON_TOKEN, text, at)![0];
    const first = token[0]!;
    at += token.length;
    if (token.trim() === "") {
      isNewLine ||= token.includes("\n");
      tokens.push(" ");
      continue;
    }
    // A comment with dots stands for something that was left out.
    if (/^\/[/*]/.test(token) && !/\.\.\.|…/.test(token)) {
      rewrite("dropped a comment", " ");
      continue;
    }
    if (token === '"' || token === "'") break;
    const isKey = /^[A-Za-z_$]/.test(token) && /^\s*:/.test(text.substr(at, 9));
    const startsItem = isKey || `"'“{[`.includes(first);
    if (isNewLine && startsItem && !",:[{".includes(last))
      rewrite("added a missing comma", ",");
    const inner = token.slice(1, -1);
    if (isKey) rewrite("quoted a key", `"${token}"`);
    else if (first === "“" && token !== first)
      rewrite("read curly quotes as straight", `"${inner}"`);
    else if (first === '"' && /"|\\'/.test(inner)) {
      const escaped = inner.replace(/\\[^]|"/g, (found) =>
        found === '"' ? '\\"' : found === "\\'" ? "'" : found,
      );
      if (escaped !== inner) repairs.add("corrected the escapes of quotes");
      tokens.push(`"${escaped}"`);
    } else tokens.push(token);
    last = first;
    isNewLine = false;
    if (token === "{" || token === "[") depth++;
    else if ((token === "}" || token === "]") && --depth === 0)
      return { json: tokens.join(""), end: at, repairs };
  }
  return { json: undefined, end: text.length, repairs };
}

function unreadable(message: string): JsonFault {
  return { ok: false, kind: "invalid_json", message };
}

function readWithoutRepeats(
  text: string,
  maxDepth: number,
  maxValues: number,
): JsonReading {
  const read = readJson(text, maxDepth, maxValues);
  return read.ok === true && read.repeatedKey !== undefined
    ? unreadable(`The key ${show(read.repeatedKey)} is given twice.`)
    : read;
}

/** The one JSON value in a text, which may stand amid prose, in a fence or after reasoning. */
export function findJson(
  text: string,
  root: AnswerRoot,
  maxDepth: number,
  maxValues: number,
): JsonReading {
  const whole = readWithoutRepeats(text, maxDepth, maxValues);
  if (
    whole.ok === true &&
    typeof whole.value === "string" &&
    root !== "other"
  ) {
    const inner = readWithoutRepeats(whole.value, maxDepth, maxValues);
    if (inner.ok === true) inner.repairs.push("read JSON out of a string");
    return inner;
  }
  if (whole.ok === true || whole.limit) return whole;

  let found: { counts: boolean; read: JsonReading }[] = [];
  let afterReasoning = 0;
  let valuesLeft = maxValues;
  let at = 0;
  for (let mark; (mark = matchFrom(LANDMARK, text, at));) {
    const { 0: token, 1: slash, index } = mark;
    at = index + token.length;
    if (token[0] === "<") {
      // A chat template may have written the opening tag.
      if (slash) found = [];
      else if (matchFrom(END_OF_REASONING, text, at))
        at = END_OF_REASONING.lastIndex;
      else return cutOff();
      afterReasoning = at;
      continue;
    }
    const { json, end, repairs } = spanFrom(text, index, valuesLeft);
    if (json === undefined) return cutOff();
    at = end;
    const isPiece =
      KEY_BEFORE.test(text.slice(Math.max(0, index - 16), index)) ||
      matchFrom(KEY_AFTER, text, end);
    const read = isPiece
      ? unreadable("Not valid JSON: its braces do not match.")
      : readWithoutRepeats(json, maxDepth, valuesLeft);
    if (read.ok === true) {
      read.repairs.push(...repairs);
      valuesLeft -= read.valueCount;
    } else if (read.limit || isPiece) return read;
    const isOfRoot = root === "other" || (root === "array") === (token === "[");
    // A list of objects is no remark, and an object may be an array's wrapper.
    const counts = isOfRoot || json.includes("{");
    if (found.push({ counts, read }) > MAX_VALUES_IN_PROSE) break;
  }

  const [first, ...others] = found
    .filter(({ counts }) => counts)
    .map(({ read }) => read);
  if (!first) return scalarIn(text.slice(afterReasoning), root);
  if (first.ok === false) return first;
  const isAlone =
    found.length <= MAX_VALUES_IN_PROSE &&
    others.every(
      (each) => each.ok === true && isEqual(each.value, first.value),
    );
  if (!isAlone)
    return unreadable("There are several different JSON values. Send one.");
  return {
    ...first,
    repairs: ["found the JSON in the text", ...first.repairs],
  };
}

/** A text without brackets can only be a word, a number or a string. */
function scalarIn(text: string, root: AnswerRoot): JsonReading {
  if (root !== "other" || text.trim() === "")
    return unreadable("There is no JSON in the text. Answer with JSON alone.");
  const read = readJson(text, 1);
  if (read.ok === true || /^\s*["`]/.test(text)) return read;
  const repairs = ["read the text as a string"];
  return { ok: true, value: text.trim(), repairs, valueCount: 1 };
}
