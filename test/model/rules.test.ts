import fc from "fast-check";
import { expect, test } from "vitest";
import { combineConstraints } from "../../src/model/constraints.js";
import { contradictionIn } from "../../src/model/contradictions.js";
import { matchesShape } from "../../src/model/matches-shape.js";
import { toUnicodePattern } from "../../src/model/patterns.js";

test("numeric bounds contradict each other exactly when no number meets them", () => {
  const bound = fc.integer({ min: -15, max: 15 }).map((tenths) => tenths / 10);
  const numbers = Array.from({ length: 1201 }, (_, i) => (i - 600) / 100);
  const bounds = fc.record(
    {
      integer: fc.constant(true),
      minimum: bound,
      maximum: bound,
      exclusiveMinimum: bound,
      exclusiveMaximum: bound,
      multipleOf: fc.constantFrom(0.1, 0.25, 0.3, 0.5, 2),
    },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(bounds, (constraints) => {
      const isMet = numbers.some((value) =>
        matchesShape({ kind: "number", constraints }, value),
      );
      expect(contradictionIn(constraints) === undefined).toBe(isMet);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("objects with their keys in another order are duplicates", () => {
  const list = {
    kind: "array",
    items: { kind: "any" },
    constraints: { uniqueItems: true },
  };
  expect(
    matchesShape(list, [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ]),
  ).toBe(false);
});

test.each([
  String.raw`^[\w-.]+\_\-$`,
  String.raw`^[.-\w]\@$`,
  String.raw`^[a\-c]\\-$`,
  String.raw`^[-\w][^-\d]$`,
  String.raw`^[\\w-z]$`,
])("%s matches the same texts once it is mended", (source) => {
  const [loose, mended] = [
    RegExp(source),
    RegExp(toUnicodePattern(source), "u"),
  ];
  const texts = [
    "a._-",
    "-_-",
    "-@",
    "!@",
    "b\\-",
    "-\\-",
    "-a",
    "a-",
    "x",
    "-",
  ];
  expect(texts.filter((text) => mended.test(text))).toEqual(
    texts.filter((text) => loose.test(text)),
  );
  expect(texts.some((text) => mended.test(text))).toBe(true);
});

test.each([
  [4, 6, 12],
  [0.2, 0.3, 0.6],
  [0.01, 5, 5],
  [1000, 1500, 3000],
])("a multiple of %d and of %d is one of %d", (a, b, both) => {
  expect(combineConstraints({ multipleOf: a }, { multipleOf: b })).toEqual({
    multipleOf: both,
  });
});
