// Counts the objects that decoders step into. `npm run bench load` has the times.
import fc from "fast-check";
import { expect, test } from "vitest";
import { OUT, project } from "../support/project.js";

const many = (count, each, joint) =>
  Array.from({ length: count }, (_, i) => each(i)).join(joint);

const TYPES = {
  filter: "Filter[]",
  fork: "Fork[]",
  fields: `(${many(300, (i) => `{ field${i}: number }`, " | ")})[]`,
  events: `(${many(300, (i) => `{ type: "e${i >> 1}"; n${i}?: 1 }`, " | ")})[]`,
  zones: `{ zone: ${many(300, (i) => `"Town_${i}_north"`, " | ")} }[]`,
  alike: `(${many(40, (i) => `{ n: ${i} | "any" }`, " | ")})[]`,
  wide: `{ id: number; "due-by"?: Date | null; ${many(100, (i) => `option${i}?: number`, "; ")} }`,
  few: "Few",
};
const app = project({
  "src/tools.ts": `
    type Filter = { all: Filter[] } | { not: Filter } | { n: number };
    type Fork = { all?: Fork[]; not?: Fork; n?: number } | { all?: Fork[]; not?: Fork; n?: boolean };
    /** @maxItems 3 */ type Few = { n: number }[];
    ${Object.entries(TYPES)
      .map(
        ([name, type]) =>
          `/** A tool. @tool */ export function ${name}(a: { v: ${type} }) {}`,
      )
      .join("\n")}`,
});
await app.generate("mcp");
app.write(`${OUT}/inner.ts`, 'export * from "./internal/decode.js";');
const { parseArguments, inner } = await app.load("inner");

let opened = 0;
const { open } = inner.Decoder.prototype;
inner.Decoder.prototype.open = function (input, key) {
  opened++;
  return open.call(this, input, key);
};

function measure(name, v, limits = undefined) {
  opened = 0;
  const parsed = parseArguments(name, JSON.stringify({ v }), limits);
  return { ...parsed, opened };
}

const times = (count, item) => Array.from({ length: count }, () => item);

test("in unions with faults anywhere, work grows in step with size", () => {
  const leaf = fc.oneof(
    { weight: 30, arbitrary: fc.constantFrom({ n: 1 }, { n: "1" }) },
    fc.constantFrom(
      {},
      { n: true },
      { n: null },
      { m: 1 },
      { n: [] },
      7,
      '{"n":1}',
    ),
  );
  const wrappers = fc.array(
    fc.tuple(fc.boolean(), fc.array(leaf, { maxLength: 3 })),
    { maxLength: 50, size: "max" },
  );
  const deep = fc
    .tuple(leaf, wrappers)
    .map(([core, levels]) =>
      levels.reduce(
        (inside, [isList, others]) =>
          isList ? { all: [...others, inside] } : { not: inside },
        core,
      ),
    );
  const kinds = new Set();
  fc.assert(
    fc.property(
      fc.constantFrom("filter", "fork"),
      fc.array(deep),
      (name, v) => {
        const { opened, error } = measure(name, v);
        kinds.add(error?.kind);
        expect(opened).toBeLessThan(
          16 * JSON.stringify(v).split(/[{,]/).length,
        );
      },
    ),
    { seed: 1, numRuns: 300 },
  );
  expect(kinds).toEqual(new Set([undefined, "invalid_arguments"]));
});

test.each([
  ["filter", {}],
  ["fields", { feild7: 1 }],
  ["zones", { zone: "Town_7_nort" }],
])("%s stops at the budget of faults", (name, item) => {
  const [some, more] = [100, 20_000].map((count) =>
    measure(name, times(count, item)),
  );
  expect(more.opened).toBe(some.opened);
  expect(more.error.message).toMatch(/and many more$/);
});

test("only the lines that are shown get a hint", () => {
  const { issues } = measure("zones", times(20, { zone: "Town_7_nort" })).error;
  const hinted = issues.filter(({ message }) =>
    message.includes('mean "Town_7_north"'),
  );
  expect([issues.length, hinted.length]).toEqual([20, 10]);
});

test.each([
  ["fields", { field299: 1 }],
  ["events", { type: "e149", n299: 1 }],
])("a member of %s is found without trying the others", (name, item) => {
  expect(measure(name, times(100, item))).toMatchObject({
    ok: true,
    opened: 101,
  });
});

test("the length of a list is checked before its items", () => {
  const { error, opened } = measure("few", times(1000, {}));
  expect(error.issues).toMatchObject([{ path: "v" }]);
  expect(opened).toBe(2);
});

test("values are counted, in text and in JSON inside a string", () => {
  const kindOf = (v, maxValues) =>
    measure("filter", v, { maxValues }).error?.kind;
  const list = times(49, { n: 1 });
  expect([kindOf(list, 100), kindOf(list, 99)]).toEqual([
    undefined,
    "too_large",
  ]);
  expect(kindOf(JSON.stringify(times(500, { n: 1 })), 100)).toBe("too_large");
});

test("trying members that look alike has a limit too", () => {
  const kindOf = (n) =>
    measure("alike", times(400, { n }), { maxValues: 1000 }).error?.kind;
  expect([kindOf(0), kindOf(39)]).toEqual([undefined, "too_large"]);
});

test("a wide object is read as any other", () => {
  const sent = {
    id: "1",
    option9: null,
    option99: "null",
    due_by: { value: null },
  };
  expect(measure("wide", sent).value.v).toStrictEqual({
    id: 1,
    "due-by": null,
  });
  expect(measure("wide", { optoin9: 1, option1: "" }).error.message).toMatch(
    /v.id: is missing[^]*mean "option9"[^]*leave it out/,
  );
});
