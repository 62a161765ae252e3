import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { z } from "zod";
import { anthropic } from "../../src/providers/anthropic.js";
import { openai } from "../../src/providers/openai.js";
import { NATURAL } from "../../src/schema/dialect.js";
import { simplifyPattern } from "../../src/schema/simple-pattern.js";
import { writeSchema } from "../../src/schema/write.js";

/** The syntax that llama.cpp compiles, stated apart from the code that writes it. */
const SIMPLE =
  /^\^(?!.*\((?<!\\\()\?(?![^[]*\]))(?:\[(?:[^\]\\]|\\[[\]]|\\x[\da-f]{2}|\\u[\da-f]{4})+\]|\\[$()*+.?[\]^{|}]|[^$[\\^".])*\$$/u;

test.each([
  ["^[A-Z]{3}$", "^[A-Z]{3}$"],
  [String.raw`^ord_\d+?$`, "^ord_[0-9]+$"],
  [String.raw`^[\w\-.]+\/v\.?$`, "^[A-Za-z0-9_.-]+/v[.]?$"],
  ["^(?<zone>eu|us)$|^é+$", "^((eu|us)|[é]+)$"],
  ["^ord_", undefined],
  ["^.+$", undefined],
  ["^[ -~]+$", undefined],
  [String.raw`^\S+$`, undefined],
  [String.raw`^\p{Lu}$`, undefined],
  [String.raw`^(a)\1$`, undefined],
  ["^a{1,5000}$", undefined],
  ['^"a"$', undefined],
])("%s is sent as %s", (source, pattern) => {
  expect(simplifyPattern(source)).toEqual(
    pattern && { pattern, isExact: true },
  );
});

test.each([
  [
    { pattern: "^(?!0)\\d+$" },
    { pattern: "^[0-9]+$" },
    "a match for /^(?!0)\\d+$/",
  ],
  [
    { minLength: 1, maxLength: 2000 },
    { minLength: 1 },
    "at most 2000 characters long",
  ],
])("what a grammar lacks of %j goes into words", (constraints, kept, words) => {
  const shape = { kind: "string", constraints };
  expect(writeSchema(shape, openai.dialect).schema).toEqual({
    type: "string",
    ...kept,
    description: `Must be ${words}.`,
  });
  expect(writeSchema(shape, NATURAL).schema).toMatchObject(constraints);
});

test("Anthropic's schema stays exact for a validator", () => {
  const shape = { kind: "string", constraints: { pattern: "^(?!tmp).+$" } };
  const { schema } = writeSchema(shape, anthropic.dialect);
  const isValid = new Ajv2020({ strict: false }).compile(schema);
  expect([schema.pattern, isValid('a"'), isValid("tmp1")]).toEqual([
    undefined,
    true,
    false,
  ]);
});

test.each([
  [z.regexes.email, "ana.b+c@example.com"],
  [z.regexes.uuid(), "123e4567-e89b-42d3-a456-426614174000"],
  [z.regexes.datetime({ offset: true }), "2024-02-29T10:00:00.5+01:00"],
  [v.EMAIL_REGEX, "ana.b+c@example.com"],
  [v.UUID_REGEX, "123e4567-e89b-42d3-a456-426614174000"],
  [v.ISO_TIMESTAMP_REGEX, "2024-02-29T10:00:00.500Z"],
])("a schema library's %s is simplified", ({ source }, sample) => {
  const { pattern } = simplifyPattern(source);
  expect(pattern).toMatch(SIMPLE);
  expect(
    [sample, "nonsense"].map((text) => RegExp(pattern, "u").test(text)),
  ).toEqual([true, false]);
});

const MEMBERS =
  String.raw`a b-d 0 _ é 😀 \d \w \- \] \^ \. +-\- \u2028 \s !-#`.split(" ");
const ATOMS = String.raw`a b 0 - é 😀 \. \/ \$ \( \d \w \u00a0 . \S \\`.split(
  " ",
);
const CHARACTERS = [...'abc0_-,é😀./$(]^\\"\n \u00a0\u2028'];

const { pattern: patterns } = fc.letrec((tie) => ({
  pattern: fc
    .tuple(
      fc.constantFrom("^(@)$", "^@$", "^@$", "(^@$)", "^@$|^a$", "^@", "@"),
      tie("alternatives"),
    )
    .map(([frame, inner]) => frame.replace("@", () => inner)),
  alternatives: fc
    .array(fc.array(tie("term"), { maxLength: 3 }), {
      minLength: 1,
      maxLength: 2,
    })
    .map((branches) => branches.map((terms) => terms.join("")).join("|")),
  term: fc.oneof(
    { maxDepth: 2 },
    {
      weight: 8,
      arbitrary: fc
        .tuple(
          tie("atom"),
          fc.constantFrom("", "", "*", "+?", "?", "{2}", "{0,2}"),
        )
        .map((parts) => parts.join("")),
    },
    { weight: 1, arbitrary: fc.constantFrom("\\b", "(?!a)", "(?<=\\d)") },
  ),
  atom: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...ATOMS),
    fc
      .tuple(
        fc.constantFrom("[", "[", "[", "[^"),
        fc.shuffledSubarray(MEMBERS, { minLength: 1, maxLength: 3 }),
      )
      .map(([open, members]) => `${open}${members.join("")}]`),
    fc
      .tuple(fc.constantFrom("(", "(?:"), tie("alternatives"))
      .map(([open, inner]) => `${open}${inner})`),
  ),
}));
const texts = fc.sample(
  fc.string({ unit: fc.constantFrom(...CHARACTERS), maxLength: 4 }),
  { seed: 1, numRuns: 400 },
);

test("the pattern that is sent never refuses what the author's accepts", () => {
  let simplified = 0;
  fc.assert(
    fc.property(patterns, (source) => {
      const simple = simplifyPattern(source);
      if (!simple) return;
      simplified++;
      expect(simple.pattern).toMatch(SIMPLE);
      const [own, sent] = [RegExp(source, "u"), RegExp(simple.pattern, "u")];
      const differs = (text) =>
        own.test(text) ? !sent.test(text) : simple.isExact && sent.test(text);
      expect(texts.filter(differs)).toEqual([]);
      expect(
        texts.filter((text) => sent.test(text) && /["\\\n]/.test(text)),
      ).toEqual([]);
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(simplified).toBeGreaterThan(500);
});
