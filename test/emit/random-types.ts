import fc from "fast-check";

// Each generated type knows its own source, and how to make a value of itself
// in three forms: as JSON, as a strict catalog has it, and as it must arrive.

const plain = (arbitrary) =>
  arbitrary.map((value) => ({ json: value, strict: value, real: value }));
const eachForm = (build) => ({
  json: build("json"),
  strict: build("strict"),
  real: build("real"),
});
const leaf = (source, kind, values) => ({ source, kinds: [kind], values });

export const PRELUDE = `
/** @integer @minimum -5 @exclusiveMaximum 5 */ type Small = number;
/** @minLength 1 @maxLength 3 */ type Short = string;
/** @pattern ^[a-c]+$ */ type Letters = string & { readonly __brand: "Letters" };
enum Level { Low = 1, High = 5 }
interface Chain { n: number; next?: Chain }
`;

const chain = fc
  .array(fc.integer(), { minLength: 1, maxLength: 3 })
  .map((numbers) =>
    eachForm((form) =>
      numbers.reduce(
        (next, n) => (next || form === "strict" ? { n, next } : { n }),
        null,
      ),
    ),
  );

const LEAVES = [
  leaf(
    "string",
    "string",
    plain(fc.string({ unit: "grapheme", maxLength: 5 })),
  ),
  leaf("number", "number", plain(fc.integer().map((n) => n / 8))),
  leaf("boolean", "boolean", plain(fc.boolean())),
  leaf("Small", "number", plain(fc.integer({ min: -5, max: 4 }))),
  leaf("Short", "string", plain(fc.constantFrom("a", "🍋🍋🍋", "abc"))),
  leaf("Letters", "string", plain(fc.constantFrom("a", "cab"))),
  leaf("Level", "number", plain(fc.constantFrom(1, 5))),
  leaf('("on" | "off")', "string", plain(fc.constantFrom("on", "off"))),
  leaf(
    "Date",
    "string",
    fc
      .integer({ min: 0, max: 2e12 })
      .map((ms) =>
        eachForm((form) =>
          form === "real" ? new Date(ms) : new Date(ms).toISOString(),
        ),
      ),
  ),
  leaf(
    "bigint",
    "string",
    fc
      .bigInt()
      .map((n) => eachForm((form) => (form === "real" ? n : String(n)))),
  ),
  leaf("Chain", "object", chain),
];

const KEYS = [
  "a",
  "b",
  "value",
  "omit",
  "key",
  "type",
  "constructor",
  "x-y",
  "$z",
];

function object(fields, tag?) {
  const all = tag
    ? [
        {
          key: "tag",
          type: leaf(`"${tag}"`, "string", plain(fc.constant(tag))),
          optional: false,
        },
        ...fields,
      ]
    : fields;
  const values = all.map(({ type, optional }) =>
    optional
      ? fc.option(type.values, { nil: undefined, freq: 2 })
      : type.values,
  );
  return {
    source: `{ ${all.map(({ key, type, optional }) => `"${key}"${optional ? "?" : ""}: ${type.source}`).join("; ")} }`,
    kinds: ["object"],
    values: fc.tuple(...values).map((parts) =>
      eachForm((form) =>
        Object.fromEntries(
          all.flatMap(({ key, type, optional }, i) => {
            const part = parts[i];
            if (form !== "strict" || !optional)
              return part ? [[key, part[form]]] : [];
            if (type.kinds.includes("null"))
              return [[key, part ? { value: part.strict } : { omit: true }]];
            return [[key, part ? part.strict : null]];
          }),
        ),
      ),
    ),
  };
}

const list = (item) => ({
  source: `Array<${item.source}>`,
  kinds: ["array"],
  values: fc
    .array(item.values, { maxLength: 3 })
    .map((items) => eachForm((form) => items.map((each) => each[form]))),
});

const record = (item, asMap) => ({
  source: `${asMap ? "Map" : "Record"}<string, ${item.source}>`,
  kinds: ["object"],
  values: fc
    .uniqueArray(fc.tuple(fc.constantFrom(...KEYS, "__proto__"), item.values), {
      maxLength: 3,
      selector: ([key]) => key,
    })
    .map((pairs) =>
      eachForm((form) => {
        const entries = pairs.map(([key, each]) => [key, each[form]]);
        if (form === "strict")
          return entries.map(([key, value]) => ({ key, value }));
        return form === "real" && asMap
          ? new Map(entries)
          : Object.fromEntries(entries);
      }),
    ),
});

const pair = (second) => ({
  source: `[first: "first", second: ${second.source}]`,
  kinds: ["array"],
  values: second.values.map((each) =>
    eachForm((form) =>
      form === "strict"
        ? { first: "first", second: each.strict }
        : ["first", each[form]],
    ),
  ),
});

const union = (members) => ({
  source: `(${members.map(({ source }) => source).join(" | ")})`,
  kinds: members.flatMap(({ kinds }) => kinds),
  values: fc.oneof(...members.map(({ values }) => values)),
});

const NULL = leaf("null", "null", plain(fc.constant(null)));

const { root } = fc.letrec((tie) => {
  const fields = fc.uniqueArray(
    fc.record({
      key: fc.constantFrom(...KEYS),
      type: tie("type"),
      optional: fc.boolean(),
    }),
    { minLength: 1, maxLength: 3, selector: ({ key }) => key },
  );
  return {
    root: fields.map((each) => object(each)),
    type: fc.oneof(
      { maxDepth: 3, depthSize: "medium" },
      fc.constantFrom(...LEAVES),
      tie("root"),
      tie("type").map(list),
      fc
        .tuple(tie("type"), fc.boolean())
        .map(([item, asMap]) => record(item, asMap)),
      tie("type").map(pair),
      tie("type").map((type) => union([type, NULL])),
      fc
        .tuple(fields, fields)
        .map(([a, b]) => union([object(a, "one"), object(b, "two")])),
      // Members of different kinds, so that each value has one reading.
      fc
        .tuple(tie("type"), tie("type"))
        .map(([a, b]) =>
          a.kinds.some((kind) => b.kinds.includes(kind)) ? a : union([a, b]),
        ),
    ),
  };
});

export const argumentTypes = root;

const REPLACEMENTS = [
  null,
  true,
  0,
  5,
  -6,
  1.5,
  "",
  "a",
  "abcd",
  "on",
  "ON",
  "7",
  "two",
  "2030-02-30T00:00:00Z",
  [],
  [1],
  {},
];

/** A copy of a JSON value with one part replaced, removed or doubled. */
export function mutate(value, random) {
  const pick = (items) => items[random() % items.length];
  const keys = typeof value === "object" && value ? Object.keys(value) : [];
  if (keys.length === 0 || random() % 6 === 0) return pick(REPLACEMENTS);
  const chosen = pick(keys);
  const entries = Object.entries(value).flatMap(([key, part]) => {
    if (key !== chosen) return [[key, part]];
    return pick([
      [],
      [
        [key, part],
        [key, part],
      ],
      ...Array(4).fill([[key, mutate(part, random)]]),
    ]);
  });
  return Array.isArray(value)
    ? entries.map(([, part]) => part)
    : Object.fromEntries(entries);
}
