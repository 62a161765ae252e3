import assert from "node:assert/strict";
import fc from "fast-check";
import { JsonReader } from "../../templates/runtime/decode/json/reader.js";
import { readJson } from "../../templates/runtime/decode/json/text.js";

const pick = (...choices) => fc.constantFrom(...choices);
const blank = pick("", "", "", " ", "\n", "\r\n\t");

// Built as text, to reach the spellings that JSON.stringify never writes.
const stringText = fc
  .array(
    pick(
      ..."a é'`{}[],:/u0",
      ...String.raw`\" \\ \/ \b \f \n \r \t \u0041 \ud83c \udf4b`.split(" "),
      ..."🍋 \ud83c \udf4b \u2028 ``` __proto__".split(" "),
    ),
    { maxLength: 6 },
  )
  .map((parts) => `"${parts.join("")}"`);
const numberText = fc
  .tuple(
    pick("", "-"),
    pick("0", "7", "12500", "9007199254740993"),
    pick("", "", ".0", ".25"),
    pick("", "", "e3", "E-2", "e+400"),
  )
  .map((parts) => parts.join(""));

const { value: valueText, object: objectText } = fc.letrec((tie) => ({
  value: fc
    .tuple(
      blank,
      fc.oneof(
        { maxDepth: 3 },
        stringText,
        numberText,
        pick("true", "false", "null"),
        tie("array"),
        tie("object"),
      ),
      blank,
    )
    .map((parts) => parts.join("")),
  array: fc.array(tie("value"), { maxLength: 3 }).map((items) => `[${items}]`),
  object: fc
    .array(fc.tuple(stringText, blank, tie("value")), { maxLength: 3 })
    .map((all) => `{${all.map(([k, gap, v]) => `${k}${gap}:${v}`)}}`),
}));
const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });

export function readInPieces(text, lengths, onPiece = (_reader) => {}) {
  const reader = new JsonReader();
  for (let at = 0, piece = 0; at < text.length; piece++) {
    reader.push(text.slice(at, (at += lengths[piece % lengths.length])));
    onPiece(reader);
  }
  reader.end();
  return reader;
}

function withNumbers(value) {
  if (typeof value === "symbol") return Number(value.description);
  if (Array.isArray(value)) return value.map(withNumbers);
  if (typeof value !== "object" || !value) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, withNumbers(item)]),
  );
}

function parsed(text) {
  try {
    return { value: JSON.parse(text) };
  } catch {
    return undefined;
  }
}

export const properties = {
  "agrees with JSON.parse however the text is split": fc.property(
    valueText,
    sizes,
    (text, lengths) => {
      const { value, fault, repairs } = readInPieces(text, lengths);
      assert.deepEqual([value, fault], [JSON.parse(text), undefined]);
      assert.equal(repairs.size, 0);
      assert.deepEqual(withNumbers(readJson(text, 128).value), value);
    },
  ),
  "calls an object truncated wherever it is cut": fc.property(
    objectText,
    pick(["", ""], ["```json\n", "\n```"]),
    (object, [open, close]) => {
      const text = open + object + close;
      for (let end = open.length + 1; end < text.length; end++) {
        assert.equal(readJson(text.slice(0, end), 128).kind, "truncated");
      }
    },
  ),
  "takes damaged text only as JSON.parse does, or with a repair": fc.property(
    objectText,
    fc.nat(),
    fc.nat(2),
    pick("", ..."\"'\\,:{}[]\n\0 0-.eux`"),
    sizes,
    (object, place, removed, added, lengths) => {
      const at = place % object.length;
      const text = object.slice(0, at) + added + object.slice(at + removed);
      const [read, expected] = [readJson(text, 128), parsed(text)];
      assert.equal(read.ok && read.repairs.length === 0, Boolean(expected));
      if (expected) assert.deepEqual(withNumbers(read.value), expected.value);
      if (!read.ok) return;
      const streamed = readInPieces(text, lengths);
      assert.deepEqual(streamed.value, withNumbers(read.value));
    },
  ),
};
