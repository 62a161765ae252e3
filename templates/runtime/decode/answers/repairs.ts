// A model that writes an answer without a grammar strays further from the schema
// than it does in a call. These repairs are led by the faults that decoding found.
import type { Issue } from "../../dispatch/calls.js";
import type { AnswerParser } from "./parse-answer.js";
import { isObject, type Fields } from "../decoder.js";
import { own } from "../values/forms.js";
import type { Fault } from "../pass.js";
import { keysOfPath, show, type Key, type Literal } from "../wording.js";

/** Holds an answer that is no object, since most APIs want an object. */
export const ENVELOPE_KEY = "value";

export const isEnvelope = (value: unknown): value is Fields =>
  isObject(value) && Object.keys(value).join() === ENVELOPE_KEY;

const WRAPPER_KEY = /^(?:value|answer|result|response|output|data|items)$/i;

/** Without case, and without what joins two words. */
const spelling = (word: Literal): string =>
  String(word)
    .trim()
    .toLowerCase()
    .replace(/(?<=[a-z])[\s_-](?=[a-z])/g, "");

function respelt({ sent, allowed }: Partial<Fault>): string | undefined {
  if (typeof sent !== "string" || !allowed || sent.length > 128) return;
  const wanted = spelling(sent);
  const [meant, rival] = [...allowed].filter(
    (word) => typeof word === "string" && spelling(word) === wanted,
  );
  return rival === undefined ? (meant as string | undefined) : undefined;
}

/** A copy in which the part under `keys` is changed, or `value` itself if none is. */
function changed(
  value: unknown,
  [key, ...deeper]: Key[],
  change: (part: unknown) => unknown,
): unknown {
  if (key === undefined) return change(value);
  if (typeof value !== "object" || value === null) return value;
  const part = own(value, String(key));
  const next = changed(part, deeper, change);
  if (next === part) return value;
  return Array.isArray(value)
    ? value.map((item, i) => (i === key ? next : item))
    : { ...value, [key]: next };
}

function withKeyRenamed(object: unknown, from: string, to: string): unknown {
  if (!isObject(object) || own(object, to) !== undefined) return object;
  if (own(object, from) === undefined) return object;
  const { [from]: part, ...others } = object;
  return { ...others, [to]: part };
}

/** What a list of one, or an object with one key such as `answer`, holds. */
function unwrapped(value: unknown, name: string): unknown {
  if (Array.isArray(value))
    return value.length === 1 && isObject(value[0]) ? value[0] : value;
  const [key, another] = isObject(value) ? Object.keys(value) : [];
  if (key === undefined || another !== undefined) return value;
  const isWrapper = WRAPPER_KEY.test(key) || spelling(key) === spelling(name);
  return isWrapper ? (value as Fields)[key] : value;
}

/** The value with each of its faults that has one reading mended, and noted in `repairs`. */
export function mendAnswer(
  value: unknown,
  { name, root }: AnswerParser,
  faults: readonly Fault[],
  repairs: Issue[],
): unknown {
  const isWrapped = faults.some(({ path, isUnknownKey, ...fault }) =>
    isUnknownKey ? keysOfPath(path).length === 1 && !respelt(fault) : !path,
  );
  const inner =
    isWrapped || (root !== "object" && isEnvelope(value))
      ? unwrapped(value, name)
      : value;
  if (inner !== value) {
    repairs.push({ path: "", message: "took the answer out of its wrapper" });
    return inner;
  }
  for (const fault of faults) {
    const { path, message, sent, isUnknownKey } = fault;
    const keys = keysOfPath(path);
    const meant = respelt(fault);
    const before = value;
    let repair = `read ${show(sent)} as ${show(meant)}`;
    if (meant !== undefined && isUnknownKey)
      value = changed(value, keys.slice(0, -1), (object) =>
        withKeyRenamed(object, sent as string, meant),
      );
    else if (meant !== undefined)
      value = changed(value, keys, (part) => (part === sent ? meant : part));
    else if (message.startsWith("must be an array,")) {
      value = changed(value, keys, (part) => (isObject(part) ? [part] : part));
      repair = "read an object as a list of one";
    }
    if (value !== before) repairs.push({ path, message: repair });
  }
  return value;
}
