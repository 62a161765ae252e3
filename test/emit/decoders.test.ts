import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import * as prettier from "prettier";
import { beforeAll, expect, test } from "vitest";
import { parse } from "../../templates/runtime/decode/arguments.js";
import { project } from "../support/project.js";
import { expectOpenAiStrict, validator } from "../support/schemas.js";
import { argumentTypes, mutate, PRELUDE } from "./random-types.js";

const seed = Number(process.env.SEED ?? 1);
const types = fc.sample(argumentTypes, { seed, numRuns: 150 });
const source = types.map(
  ({ source: type }, i) =>
    `/** Echo. @tool */\nexport function t${i}(a: ${type}) { return a; }`,
);
const p = project({ "src/tools.ts": `${PRELUDE}\n${source.join("\n")}` });
const samplesOf = (i) =>
  fc.sample(types[i].values, { seed: seed + i, numRuns: 25 });
let out;

beforeAll(async () => {
  await p.generate("openai");
  p.write("src/generated/tools/both.ts", `export { table } from "./tools.js";`);
  out = await p.load("openai", "both");
});

const naturalSchema = (i) =>
  out.schemas[`t${i}`]["~standard"].jsonSchema.input({
    target: "draft-2020-12",
  });

function expectArrives(i, sent, real) {
  const text = JSON.stringify(sent);
  const value = JSON.parse(text);
  const [fromText, fromValue] = [text, value].map((raw) =>
    out.parseArguments(`t${i}`, raw),
  );
  const report = `${types[i].source}\n${text}\n${fromText.error?.message}`;
  expect(isDeepStrictEqual(fromText.value, real), report).toBe(true);
  expect(isDeepStrictEqual(fromValue, fromText), report).toBe(true);
  // The caller's own value is neither changed nor handed on.
  expect(JSON.stringify(value), report).toBe(text);
  const callers = new Set(objectsIn(value));
  expect(
    objectsIn(fromValue.value).filter((each) => callers.has(each)),
    report,
  ).toEqual([]);
}

function objectsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  const parts =
    value instanceof Map || value instanceof Set
      ? [...value.values()]
      : Object.values(value);
  return [value, ...parts.flatMap(objectsIn)];
}

test("the decoders of random types compile", () => {
  expect(p.compile()).toBe("");
});

test("Prettier leaves them unchanged, though few are hidden from it", async () => {
  const text = p.read("src/generated/tools/decoders.ts");
  expect(await prettier.format(text, { parser: "typescript" })).toBe(text);
  const count = (pattern) => text.split(pattern).length;
  expect(count("prettier-ignore")).toBeLessThan(count("\n\n") / 4);
});

test("a valid value passes Ajv and arrives as itself", () => {
  for (const i of types.keys()) {
    const isValid = validator(naturalSchema(i));
    for (const { json, real } of samplesOf(i)) {
      expect(isValid(json), types[i].source).toBe(true);
      expectArrives(i, json, real);
    }
  }
});

test("a value in the strict form passes the strict schema and arrives as itself", () => {
  const strict = [...types.keys()].filter(
    (i) => out.openai.tools[i].function.strict,
  );
  expect(strict.length).toBeGreaterThan(types.length * 0.7);
  for (const i of strict) {
    const { parameters } = out.openai.tools[i].function;
    expectOpenAiStrict(parameters);
    const isValid = validator(parameters);
    for (const sample of samplesOf(i)) {
      expect(
        isValid(sample.strict),
        `${types[i].source}\n${JSON.stringify(sample.strict)}`,
      ).toBe(true);
      expectArrives(i, sample.strict, sample.real);
    }
  }
});

/** Natural schemas leave it unsaid that unknown keys are refused. */
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (_, node) =>
    node?.type === "object" && node.properties
      ? { ...node, additionalProperties: false }
      : node,
  );

test("on mutated values the decoder agrees with Ajv, repairs and strict forms aside", () => {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 10_007 });
  let next = 0;
  const random = () => numbers[next++ % numbers.length];
  const verdicts = { true: 0, false: 0 };
  for (const i of types.keys()) {
    const isValid = validator(closed(naturalSchema(i)));
    const { decode } = out.both.table.get(`t${i}`);
    let strictForms;
    const counting = (input, d, key) =>
      [decode(input, d, key), ({ strictForms } = d)][0];
    for (const { json } of [...samplesOf(i), ...samplesOf(i)]) {
      const text = JSON.stringify(mutate(json, random));
      const parsed = parse({ decode: counting }, text);
      const isTakenAsItIs =
        parsed.ok && parsed.repairs.length === 0 && strictForms === 0;
      expect(isTakenAsItIs, `${types[i].source}\n${text}`).toBe(
        isValid(JSON.parse(text)),
      );
      verdicts[isTakenAsItIs]++;
    }
  }
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(500);
});
