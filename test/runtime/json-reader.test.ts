import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { JsonReader } from "../../templates/runtime/decode/json/reader.js";
import { readJson } from "../../templates/runtime/decode/json/text.js";
import { properties, readInPieces } from "./json-fuzz.js";

test.each(Object.entries(properties))("the reader %s", (_, property) => {
  fc.assert(property, { seed: 4, numRuns: 1500 });
});

describe("readJson", () => {
  test.each([
    ['```json\n{"a":"x ``` y"}\n```', { a: "x ``` y" }, /fence/],
    ['```{"a":1}```', { a: 1 }, /fence/],
    ['{"a":[1,],}', { a: [1] }, /trailing comma/],
    [String.raw`{'a':'it\'s "so" \\'}`, { a: `it's "so" \\` }, /single quotes/],
    ['{"a":"x\r\n\ty"}', { a: "x\r\n\ty" }, /line break/],
    ['{"a":1,"b":[2]} {"b": [2], "a": 1}', { a: 1, b: [2] }, /second copy/],
  ])("repairs %j", (text, value, repair) => {
    const repairs = [expect.stringMatching(repair)];
    expect(readJson(text, 128)).toMatchObject({ ok: true, value, repairs });
  });

  test.each([
    ['{"a":1}{"a":2}', /one object/],
    ['{"a":9007199254740993}{"a":9007199254740992}', /one object/],
    ['{"a":{}}{"a":[]}', /one object/],
    ["[1][1]", /nothing after/],
    ['{"a":1} Done!', /nothing after/],
    ['```\n{"a":1}\n``` Done!', /nothing after/],
    ["Let me look", /a JSON value at position 0, got "Let"/],
    ["{a:1}", /key in double quotes at position 1/],
    ['{"a":Yes}', /at position 5, got "Yes"/],
    ['{"a":01}', /"01"/],
    ['{"a":nope', /"nope"/],
    ["[1,,2]", /a JSON value/],
    ["{,}", /a key/],
    ["{'a':'it's'}", /"," or "}"/],
    [String.raw`{"a":"C:\dir"}`, /escapes/],
  ])("refuses %j", (text, message) => {
    expect(readJson(text, 128)).toEqual({
      ok: false,
      kind: "invalid_json",
      message: expect.stringMatching(message),
    });
  });

  test("a second object that is cut off spoils the first", () => {
    expect(readJson('{"a":1}{"a":1', 128).kind).toBe("truncated");
  });

  test("keeps the digits of numbers that would change", () => {
    const { value } = readJson("[12,1.5,1.0,1e3,9007199254740993]", 128);
    expect(value.map(String)).toEqual([
      "12",
      "1.5",
      "Symbol(1.0)",
      "Symbol(1e3)",
      "Symbol(9007199254740993)",
    ]);
  });

  test("stops at the depth limit", () => {
    expect(readJson("[[1]]", 2).ok).toBe(true);
    expect(readJson("[[[1]]]", 2).kind).toBe("too_large");
  });

  test("keeps __proto__ as a key", () => {
    const { value } = readJson("{'__proto__':{'admin':true}}", 128);
    expect(Object.getPrototypeOf(value)).toBe(Object.prototype);
    expect(JSON.stringify(value)).toBe('{"__proto__":{"admin":true}}');
  });
});

describe("previews", () => {
  const previews = (text) => {
    const seen = new Set();
    readInPieces(text, [1], ({ value }) => seen.add(JSON.stringify(value)));
    return [...seen];
  };

  test("show strings as they grow, and numbers once whole", () => {
    expect(previews('{"a":"hi","cents":12500}')).toEqual([
      "{}",
      '{"a":""}',
      '{"a":"h"}',
      '{"a":"hi"}',
      '{"a":"hi","cents":12500}',
    ]);
  });

  test("never show half an escape or surrogate pair", () => {
    expect(previews(String.raw`"\ud83c\udf4b🍋\n"`)).toEqual(
      ["", "🍋", "🍋🍋", "🍋🍋\n"].map((text) => JSON.stringify(text)),
    );
  });

  test("are one object, which stays as it was after a fault", () => {
    const reader = new JsonReader();
    reader.push('{"a":[1,');
    const first = reader.value;
    reader.push("2,?");
    reader.push("3]}");
    expect(reader.value).toBe(first);
    expect(first).toEqual({ a: [1, 2] });
  });

  test("nest without the stack", () => {
    const text = "[".repeat(200_000) + "]".repeat(200_000);
    expect(readInPieces(text, [16]).fault).toBeUndefined();
  });
});
