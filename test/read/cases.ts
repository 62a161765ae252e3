// source, files: the tool `t` and what it imports.
// takes: arguments that arrive as sent, or [sent, what the function returns].
// strict: the same in OpenAI's strict form, or false if the tool cannot be strict.
// refuses: what schema and parser both refuse.  parserRefuses: what only the parser can.
// schema: part of the natural schema.  shows, hides: text in the catalog.

export const tool = (code, ...tags) =>
  `/** Does it.\n * @tool\n${tags.map((tag) => ` * ${tag}\n`).join("")} */\n${code}\n`;

/** A tool that gives back its one argument `v`, with the values wrapped to suit. */
function value(
  type,
  {
    prelude = "",
    doc = "",
    takes = [],
    strict = [],
    refuses = [],
    parserRefuses = [],
    schema,
    ...rest
  },
) {
  const pair = (each) =>
    each?.sent === undefined
      ? [{ v: each }, each]
      : [{ v: each.sent }, each.gives];
  return {
    source: `${prelude}\n${tool(`export function t(a: {\n  ${doc && `/** ${doc} */`}\n  v: ${type};\n}) { return a.v; }`)}`,
    takes: takes.map(pair),
    strict: strict && strict.map(pair),
    refuses: refuses.map((v) => ({ v })),
    parserRefuses: parserRefuses.map((v) => ({ v })),
    schema: schema && { properties: { v: schema } },
    ...rest,
  };
}

const AT = "2030-01-31T09:30:00Z";
const LOCALS =
  "input d key raw read value item part0 sent1 json own async undefined decodeTArguments Array".split(
    " ",
  );

export const types = {
  "a late change in a list": value(
    "{ n?: number; at?: Date; tags: string[] }[]",
    {
      takes: [
        {
          sent: [{ n: 1, tags: ["a"] }, { at: AT, tags: [] }, { tags: ["b"] }],
          gives: [
            { n: 1, tags: ["a"] },
            { at: new Date(AT), tags: [] },
            { tags: ["b"] },
          ],
        },
      ],
      strict: [
        {
          sent: [
            { n: 1, at: null, tags: ["a"] },
            { n: null, at: null, tags: [] },
          ],
          gives: [{ n: 1, tags: ["a"] }, { tags: [] }],
        },
      ],
      refuses: [[{ tags: ["a", true] }]],
    },
  ),
  "a list that a union's first member would convert": value(
    "{ at: Date[]; n: number } | { at: string[]; s: string }",
    {
      takes: [{ at: [AT], s: "" }],
    },
  ),
  "keys named like a decoder's own words": value(
    `{ ${LOCALS.map((name) => `${name}?: unknown;`).join(" ")} date: Date }`,
    {
      takes: [
        {
          sent: {
            ...Object.fromEntries(LOCALS.map((name) => [name, name])),
            date: AT,
          },
          gives: {
            ...Object.fromEntries(LOCALS.map((name) => [name, name])),
            date: new Date(AT),
          },
        },
      ],
      strict: false,
    },
  ),
  "one spelling under several tags": value(
    "{\n/** @maxItems 1 */\na: string[];\nb: string[];\nc: { x: T };\nd: Box<number> }",
    {
      prelude: "type T = string;\ninterface Box<T> { c: { x: T } }",
      takes: [{ a: [], b: ["", ""], c: { x: "" }, d: { c: { x: 1 } } }],
      refuses: [
        { a: ["", ""], b: [], c: { x: "" }, d: { c: { x: 1 } } },
        { a: [], b: [], c: { x: "" }, d: { c: { x: "x" } } },
      ],
    },
  ),
  "a type of Intl": value(
    'Pick<Intl.DateTimeFormatOptions, "dateStyle" | "hour12">',
    {
      takes: [{ dateStyle: "long", hour12: true }],
      refuses: [{ dateStyle: "tall" }],
    },
  ),
  "a type of Intl that is not named": value(
    'NonNullable<Parameters<String["localeCompare"]>[2]>',
    {
      takes: [{ numeric: true }],
      refuses: [{ numeric: [] }],
    },
  ),
  "built-ins in a union that is not written out": value("Parts[keyof Parts]", {
    prelude:
      "interface Own { n: number }\ninterface Parts { a: Set<number>; b: Own; c: Date }",
    takes: [{ n: 1 }],
  }),
  "mapped URL": value("Deep<{ at: URL }>", {
    prelude: "type Deep<T> = { [K in keyof T]?: Deep<T[K]> };",
    schema: { properties: { at: { format: "uri" } } },
  }),
  "tag in a schema object": value("Infer<typeof shape>", {
    prelude:
      "const shape = {\n/** @minimum 1 */\nn: { output: 0 } };\ntype Infer<T> = { [K in keyof T]: T[K] extends { output: infer O } ? O : never };",
    takes: [{ n: 1 }],
    refuses: [{ n: 0 }],
  }),
  "interface that extends Array": value("Json", {
    prelude:
      "type Json = string | List;\ninterface List extends Array<Json> {}",
    takes: [["a", ["b"]]],
    refuses: [[true]],
  }),
  "array with a first element": value("Sku[] & { 0: Sku }", {
    prelude: "/** @maxLength 2 */ type Sku = string;",
    takes: [["a", "b"]],
    refuses: [[], ["abc"]],
  }),
  "branded array": value('string[] & { readonly __tag: "Sorted" }', {
    takes: [["a"]],
  }),
  "mapped Date": value("Deep<{ at: Date }>", {
    prelude: "type Deep<T> = { readonly [K in keyof T]: Deep<T[K]> };",
    takes: [
      { sent: { at: "1970-01-01T00:00:00Z" }, gives: { at: new Date(0) } },
    ],
  }),
  "data named like a brand": value("{ _brand_id: number; _brand: string }", {
    takes: [{ _brand_id: 1, _brand: "a" }],
    refuses: [{}],
  }),
  "two patterns of key": value("Record<`a${string}` | `b${string}`, number>", {
    takes: [{ a1: 1, b1: 2 }],
    refuses: [{ c: 1 }],
  }),
  "two tagged aliases in one": value("Low & High", {
    prelude:
      "/** @minimum 1 */ type Low = number;\n/** @maximum 5 */ type High = number;",
    takes: [3],
    refuses: [0, 6],
  }),
  "nullable alias beside null": value("Effort | null", {
    prelude: '/** How hard. */ type Effort = "low" | "high" | null;',
    takes: ["low", null],
  }),
  "documented literals": value("Order", {
    prelude: 'type Order =\n  /** Up. */\n  | "asc"\n  | /** Down. */ "desc";',
    schema: { description: '"asc": Up.\n"desc": Down.' },
  }),
  "object beside a record that could hold its strict form": value(
    "{ a?: string } | Record<string, string | null>",
    { takes: [{ a: "x" }], strict: false },
  ),
  "dash after a class in a pattern": value("string", {
    doc: "@pattern ^[\\w-.]+$",
    takes: ["a-b.c"],
    refuses: ["a b"],
  }),
  "key in another script": value("{ 名前: string }", {
    shows: ["名前"],
    takes: [{ sent: { key: "a" }, gives: { 名前: "a" } }],
  }),
  "literals of every kind": value(`"a" | 1 | -2 | true | null`, {
    takes: ["a", 1, -2, true, null],
    refuses: ["b", 2, false],
  }),
  "string or number": value("string | number", {
    takes: ["5", 5],
    refuses: [true],
    schema: { type: ["string", "number"] },
  }),
  "hinted string": value(`"a" | "b" | (string & {})`, {
    takes: ["a", "z"],
    shows: ['["a","b"]'],
  }),
  "string or list": value("string | string[]", { takes: ['["x"]', ["x"]] }),
  "two aliases of string": value("Sku | Mail", {
    prelude:
      "/** @pattern ^S\\d$ */ type Sku = string;\n/** @format email */ type Mail = string;",
    takes: ["S1", "a@example.com"],
    refuses: ["x"],
  }),
  "constraint on one member": value("string | number", {
    doc: "@maximum 5",
    takes: [5, "77"],
    refuses: [7],
  }),
  "untagged objects": value("{ a: string } | { a: string; b: number }", {
    takes: [{ a: "x" }, { a: "x", b: 1 }],
    parserRefuses: [{ a: "x", c: 1 }],
  }),
  "exclusive or": value(
    "{ id: number; name?: never } | { name: string; id?: never }",
    {
      takes: [{ id: 1 }, { name: "n" }],
      parserRefuses: [{ id: 1, name: "n" }],
    },
  ),
  "boolean tag": value("{ ok: true; n: number } | { ok: false; why: string }", {
    takes: [{ ok: false, why: "w" }],
    refuses: [{ ok: true, why: "w" }],
  }),
  "intersection over a union": value(
    `{ id: string } & ({ k: "a"; x: 1 } | { k: "b" })`,
    { takes: [{ id: "1", k: "b" }], refuses: [{ k: "b" }] },
  ),
  "record or list": value("Record<string, string> | string[]", {
    takes: [{}, [], { a: "b" }],
    strict: false,
  }),
  "null that one member keeps": value("{ a?: string } | { a: string | null }", {
    takes: [{ a: null }, {}],
    strict: false,
  }),
  "record or string": value("Record<string, number> | string", {
    takes: ["{}"],
    strict: [{ sent: [{ key: "a", value: 1 }], gives: { a: 1 } }],
  }),
  "JSON type": value("J", {
    prelude:
      "type J = string | number | boolean | null | J[] | { [k: string]: J };",
    takes: [{ a: [1, { b: null }] }, []],
    strict: false,
  }),
  "mutual recursion": value("A", {
    prelude: "interface A { b?: B }\ninterface B { as: A[] }",
    takes: [{ b: { as: [{}] } }],
    refuses: [{ b: { as: [{ b: {} }] } }],
  }),
  "nullable recursion": value("Link | null", {
    prelude: "interface Link { next: Link | null }",
    takes: [null, { next: { next: null } }],
    refuses: [{ next: {} }],
  }),
  "recursive list": value("Nest", {
    prelude: "type Nest = (number | Nest)[];",
    takes: [[1, [2, []]]],
    refuses: [[[[true]]]],
  }),
  "recursive tuple": value("Expr", {
    prelude: `type Expr = number | [op: "+", left: Expr, right: Expr];`,
    takes: [["+", 1, ["+", 2, 3]]],
    strict: [{ sent: { op: "+", left: 1, right: 2 }, gives: ["+", 1, 2] }],
  }),
  "optional tuple element": value("[string, number?]", {
    takes: [["a"], ["a", 1]],
    refuses: [[], ["a", 1, 2]],
    strict: [{ sent: { 0: "a", 1: null }, gives: ["a"] }],
  }),
  "list that is not empty": value("[string, ...string[]]", {
    takes: [["a", "b"]],
    refuses: [[]],
    schema: { minItems: 1 },
  }),
  "mixed tuple with a rest": value("readonly [string, ...number[]]", {
    takes: [["a", 1, 2]],
    refuses: [["a", []]],
    strict: false,
  }),
  "empty tuple": value("[]", { takes: [[]], refuses: [[1]], strict: false }),
  "named and further keys": value("{ id: number; [key: string]: number }", {
    takes: [{ id: 1, x: 2 }],
    refuses: [{ id: 1, x: [] }],
    strict: false,
  }),
  "record beside named keys": value(
    "{ a: { id: string } & Record<string, Sku>; b: Skus }",
    {
      prelude:
        "/** @minLength 2 */ type Sku = string;\ninterface Skus extends Record<string, Sku> {}",
      refuses: [
        { a: { id: "1", x: "a" }, b: {} },
        { a: { id: "1" }, b: { x: "a" } },
      ],
      strict: false,
    },
  ),
  "record over literals": value(`Record<"z" | "a", Sku>`, {
    prelude: "/** @minLength 2 */ type Sku = string;",
    takes: [{ z: "zz", a: "aa" }],
    refuses: [{ z: "z", a: "aa" }],
    shows: ['["z","a"]'],
  }),
  "record with number keys": value("Record<number, string>", {
    takes: [{ 1: "a" }],
    refuses: [{ x: "a" }],
  }),
  "record with patterned keys": value("Record<`x-${string}`, string>", {
    takes: [{ "x-a": "a" }],
    refuses: [{ a: "a" }],
  }),
  "map with literal keys": value(`Map<"a" | "b", Date>`, {
    takes: [
      {
        sent: { a: "2030-01-01T00:00:00Z" },
        gives: new Map([["a", new Date("2030-01-01")]]),
      },
    ],
    refuses: [{ c: "2030-01-01T00:00:00Z" }],
  }),
  "set of objects": value("ReadonlySet<{ a: number; b: number }>", {
    takes: [{ sent: [{ a: 1, b: 2 }], gives: new Set([{ a: 1, b: 2 }]) }],
    refuses: [
      [
        { a: 1, b: 2 },
        { b: 2, a: 1 },
      ],
    ],
  }),
  URL: value("URL | undefined", {
    takes: [
      {
        sent: "https://example.com/a",
        gives: new URL("https://example.com/a"),
      },
    ],
    refuses: ["a b"],
  }),
  bytes: value("Uint8Array", {
    takes: [{ sent: "AQI=", gives: Uint8Array.of(1, 2) }],
    parserRefuses: ["%%"],
  }),
  "date or null": value("Date | null", {
    takes: [
      null,
      {
        sent: "2028-02-29T23:00:00.5-0130",
        gives: new Date("2028-03-01T00:30:00.500Z"),
      },
    ],
    refuses: ["2027-02-29T10:00:00Z", "2027-01-01T24:00:00Z"],
  }),
  "any object": value("object", {
    takes: [{ a: [1] }],
    refuses: [1],
    strict: false,
  }),
  "written any": value("Record<string, any>", {
    takes: [{ a: null }],
    strict: false,
  }),
  "template with numbers": value("`v${number}.${number}`", {
    takes: ["v1.20"],
    refuses: ["v1", "va.b"],
  }),
  "template with several holes": value("`${string}@${string}::${string}`", {
    takes: ["a@b::c", "@::"],
    refuses: ["a::b@c"],
  }),
  "lower case": value("Lowercase<string>", { takes: ["é1"], refuses: ["É"] }),
  "brands of every style": value("{ a: A; b: B[]; c: C; d: Map<A, B> }", {
    prelude: `declare const brand: unique symbol;\ntype A = string & { [brand]: "A" };\n/** @integer */\ntype B = number & { readonly kind: "B" };\ntype C = { n: 1 } & { __brand: "C" };`,
    takes: [
      {
        sent: { a: "a", b: [1], c: { n: 1 }, d: {} },
        gives: { a: "a", b: [1], c: { n: 1 }, d: new Map() },
      },
    ],
    refuses: [{ a: "a", b: [1.5], c: { n: 1 }, d: {} }],
    hides: ["brand"],
  }),
  "enums not exported": value("{ s?: S; n: N[]; one: S.B }", {
    prelude: `enum S { B = "b", A = "a" }\nconst enum N { X, Y }`,
    takes: [{ s: "a", n: [1], one: "b" }],
    refuses: [{ n: [2], one: "b" }],
    shows: ['["b","a"]', "0: X"],
  }),
  "values of a const list": value("(typeof SIZES)[number]", {
    prelude: `type Seen = "s" | "m";\nconst SIZES = ["xl", "m", "s"] as const;\nexport type { Seen };`,
    shows: ['["xl","m","s"]'],
  }),
  "keys of an interface": value("keyof Row", {
    prelude: "interface Row { zeta: 1; s: 2; alpha: 3 }",
    shows: ['["zeta","s","alpha"]'],
  }),
  "excluded literal": value(`Exclude<Size, "m">`, {
    prelude: `type Size = "xl" | "m" | "s";`,
    shows: ['["xl","s"]'],
    refuses: ["m"],
  }),
  "omitted keys stay in order": value(`Omit<Row, "m">`, {
    prelude: "interface Row { z: 1; m: 2; s: 3; a: 4 }",
    shows: ['["z","s","a"]'],
  }),
  "tags through a generic": value("Page<Sku>", {
    prelude:
      "/** @minLength 2 */ type Sku = string;\ninterface Base<T> { first: T | null }\ninterface Page<U> extends Base<U> { all: U[] }",
    takes: [{ first: null, all: ["ab"] }],
    refuses: [
      { first: "a", all: [] },
      { first: null, all: ["a"] },
    ],
  }),
  "tags through an indexed access": value(`Row["n"][]`, {
    prelude: "interface Row { /** Count. @minimum 1 */ n: number }",
    takes: [[1]],
    refuses: [[0]],
    shows: ["Count."],
  }),
  "tags of alias and property together": value("Small", {
    prelude: "/** @minimum 0 @maximum 9 */ type Small = number;",
    doc: "@maximum 20 @minimum 3",
    takes: [3, 9],
    refuses: [2, 10],
  }),
  "two patterns together": value("Word", {
    prelude: "/** @pattern ^a */ type Word = string;",
    doc: "@pattern z$",
    takes: ["abz"],
    refuses: ["ab", "bz"],
  }),
  "a mapped type of the user's": value("Nullable<Row>", {
    prelude:
      "/** Utility words. */ type Nullable<T> = { [K in keyof T]: T[K] | null };\n/** @minLength 2 */ type Sku = string;\ninterface Row { skus: Sku[] }",
    takes: [{ skus: null }],
    refuses: [{ skus: ["a"] }],
    hides: ["Utility"],
  }),
  "class of plain data": value("Dto", {
    prelude: "class Dto { name!: string; age?: number }",
    takes: [{ name: "a" }],
  }),
  "required but undefined": value("{ a: string | undefined }", {
    takes: [{}, { a: "x" }],
  }),
  "keys that objects inherit": value(
    `{ toString?: string; __proto__: number; valueOf: 1 }`,
    {
      takes: [JSON.parse('{"__proto__":1,"valueOf":1}')],
      parserRefuses: [{ valueOf: 1 }],
    },
  ),
  "patch that mimics its own form": value("{ p?: { value: string } | null }", {
    takes: [{ p: { value: "x" } }, { p: null }],
    strict: false,
  }),
  "patch of a record": value("{ p?: Record<string, string> | null }", {
    takes: [{ p: { value: "x" } }, { p: { omit: "true" } }, { p: null }],
    strict: [
      {
        sent: { p: { value: [{ key: "a", value: "b" }] } },
        gives: { p: { a: "b" } },
      },
      { sent: { p: { value: null } }, gives: { p: null } },
      { sent: { p: { omit: true } }, gives: {} },
    ],
  }),
  "shared shapes": value("{ from: Place; to: Place; via: Place[] }", {
    prelude:
      "interface Place { /** The street and the number. */ street: string; city: string }",
    schema: { properties: { to: { $ref: "#/$defs/Place" } } },
  }),
  "bounds on literals": value(`1 | 2 | 3 | "a" | "bb" | null`, {
    doc: "@minimum 2 @maxLength 1",
    takes: [2, 3, "a", null],
    refuses: [1, "bb"],
  }),
  "every bound": value("number", {
    doc: "@exclusiveMinimum 0 @exclusiveMaximum 1 @multipleOf 0.25",
    takes: [0.75],
    refuses: [0, 1, 0.3],
  }),
  "list bounds": value("number[]", {
    doc: "@minItems 1 @maxItems 2 @uniqueItems",
    takes: [[1, 2]],
    refuses: [[], [1, 2, 3], [1, 1]],
  }),
  "needless escapes in a pattern": value("string", {
    doc: "@pattern ^\\w+\\-\\_\\/$",
    takes: ["a-_/"],
    refuses: ["a"],
  }),
  "words that are not tags": value("string", {
    doc: "Ping @support or\n * @ops when the @default value fails, as `@minimum 1` says.",
    shows: [
      "Ping @support or\\n@ops when the @default value fails, as `@minimum 1` says.",
    ],
  }),
  "links, foreign tags and prose defaults": value("number", {
    doc: "See {@link Other the other}.\n * @see elsewhere\n * @defaultValue the current time\n * @deprecated Use w.",
    schema: {
      description:
        "See the other.\nDefault: the current time\nDeprecated. Use w.",
    },
  }),
  "comment after a property": value(
    "{\n a: number; /** @minimum 1 */\n b: number;\n}",
    { takes: [{ a: 1, b: 0 }], refuses: [{ a: 0, b: 1 }] },
  ),
  "member that JSON cannot carry": value("string | RegExp | (() => string)", {
    schema: { type: "string" },
    takes: ["a"],
  }),
};

export const declarations = {
  "destructured parameters of one type": {
    source: `interface Point { x: number }\n${tool("export function t({ x }: Point, { x: y }: Point) { return x - y; }")}`,
    takes: [[{ point: { x: 3 }, point2: { x: 1 } }, 2]],
  },
  "member of a namespace": {
    source: `export namespace A.B {\n${tool("export function t(n: number) { return n; }")}}`,
    takes: [[{ n: 1 }, 1]],
  },
  "@param for a nested property": {
    source: tool(
      "export function t(a: { rows: { n: number }[] }) { return a; }",
      "@param a.rows[].n Count. @minimum 1",
    ),
    shows: ["Count."],
    refuses: [{ rows: [{ n: 0 }] }],
  },
  "exported under another name": {
    source: `${tool("function t(n: number) { return n; }")}export { t as other };`,
    takes: [[{ n: 1 }, 1]],
  },
  "exported as the default later": {
    source: `${tool("const t = (n: number) => n;")}export default t;`,
    takes: [[{ n: 1 }, 1]],
  },
  "static method": {
    source: `export class C {\n${tool("static t(n: number) { return n; }")}}`,
    takes: [[{ n: 1 }, 1]],
  },
  "arrow property of a class": {
    source: `export class APIClient<T> {\n private constructor(readonly x: T) {}\n${tool("t = (n: number) => n;")}}`,
    context: { apiClient: { t: (n) => -n } },
    takes: [[{ n: 1 }, -1]],
  },
  "method of a nested object": {
    source: `export const api = Object.freeze({ "my-part": { k: 2,\n${tool("t(n: number) { return n * this.k; }")} } });`,
    takes: [[{ n: 2 }, 4]],
  },
  "typed const": {
    source: `type Handler<A> = (args: A) => unknown;\n${tool("export const t: Handler<{ n?: number }> = ({ n = 4 }) => n;")}`,
    takes: [[{}, 4]],
    shows: ['"default":4'],
  },
  "wrapped function": {
    source: `const traced = <A extends unknown[], R>(f: (...args: A) => R) => (...args: A) => f(...args);\n${tool("export const t = traced((id: string, /** @minimum 1 */ n?: number) => [id, n]);")}`,
    takes: [[{ id: "a", n: 1 }, ["a", 1]]],
    refuses: [{ id: "a", n: 0 }],
  },
  overload: {
    source: `export function t(id: number): number;\n${tool("export function t(name: string): string;")}export function t(on: boolean): boolean;\nexport function t(x: unknown) { return x; }`,
    takes: [[{ name: "a" }, "a"]],
  },
  generic: {
    source: tool(
      `export function t<K extends "a" | "b">(first: K, rest: K[]) { return [first, rest]; }`,
    ),
    takes: [[{ first: "a", rest: ["b"] }, ["a", ["b"]]]],
    refuses: [{ first: "c", rest: [] }],
  },
  "this parameter": {
    source: tool("export function t(this: void, n: number) { return n; }"),
    takes: [[{ n: 1 }, 1]],
  },
  "default before a required parameter": {
    source: `enum E { A = "a" }\nconst N = -3;\n${tool("export function t(n = N, e = E.A, list: string[] = [], id: string) { return [n, e, list, id]; }")}`,
    takes: [[{ id: "x" }, [-3, "a", [], "x"]]],
    shows: ['"default":-3', '"default":"a"', '"default":[]'],
  },
  "optional options object": {
    source: tool(
      "export function t(options: { n?: number } = {}) { return options; }",
    ),
    takes: [[{ n: 1 }, { n: 1 }]],
    hides: ["options", "default"],
  },
  "destructured beside another": {
    source: tool(
      "export function t(id: string, { n = 2 }: { n?: number } = {}) { return [id, n]; }",
      "@param paging How to page.",
      "@param paging.n Size. @minimum 1",
    ),
    takes: [[{ id: "a", paging: {} }, ["a", 2]]],
    refuses: [{ id: "a", paging: { n: 0 } }],
    shows: ["How to page.", '"Size."'],
  },
  "tags after @param": {
    source: tool(
      "export function t(n: number, s: string) { return [n, s]; }",
      "@param {number} n - Count,\n *   at most. @maximum 3",
      "@param [s] Text.",
      "@minLength 1",
    ),
    refuses: [
      { n: 4, s: "a" },
      { n: 1, s: "" },
    ],
    shows: ['"Count,\\nat most."'],
  },
  "@param for properties": {
    source: tool(
      "export function t({ q }: { q: string }) { return q; }",
      "@param q The query.",
    ),
    schema: { properties: { q: { description: "The query." } } },
  },
  "positional patch": {
    source: tool(
      "export function t(id: string, owner?: string | null) { return [id, owner]; }",
    ),
    takes: [[{ id: "a", owner: null }, ["a", null]]],
    strict: [[{ id: "a", owner: { omit: true } }, ["a", undefined]]],
  },
  "parameter named like an inherited key": {
    source: tool(
      "export function t(id: string, valueOf?: number) { return [id, valueOf]; }",
    ),
    takes: [[{ id: "a" }, ["a", undefined]]],
  },
  "hidden and uncarriable parameters": {
    source: tool(
      "export function t(/** @hidden */ admin = false, onDone?: () => void, id?: string) { return [admin, onDone, id]; }",
    ),
    takes: [[{ id: "a" }, [false, undefined, "a"]]],
    parserRefuses: [{ admin: true }],
    hides: ["admin", "onDone"],
  },
  "context derived in every way": {
    source: `/** @context */\ninterface Env { key: string }\n/** @context */\ntype User = { id: string };\ninterface More extends Env { more: 1 }\ntype Frozen<T> = { readonly [K in keyof T]: T[K] };\n${tool(`export function t(more: More, both: User & { x: 1 }, key: Env["key"], frozen: Frozen<Env>, maybe: Env | undefined, /** @context */ inline: string, n: number) { return [more, both, key, frozen, maybe, inline, n]; }`)}`,
    context: { more: 1, both: 2, key: 3, frozen: 4, maybe: 5, inline: 6 },
    takes: [[{ n: 7 }, [1, 2, 3, 4, 5, 6, 7]]],
  },
  "context through typeof and a template": {
    source: `/** @context */\ninterface Session { id: string }\n/** @context */\ntype UserId = string;\ndeclare const session: Session;\n${tool("export function t(own: typeof session.id, key: `user:${UserId}`, n: number) { return [own, key, n]; }")}`,
    context: { own: 1, key: 2 },
    takes: [[{ n: 3 }, [1, 2, 3]]],
  },
  "documented ctx": {
    source: tool(
      "export function t(context: { topic: string }, n: number) { return [context, n]; }",
      "@param context What it is about.",
    ),
    takes: [[{ context: { topic: "a" }, n: 1 }, [{ topic: "a" }, 1]]],
  },
  "text named context": {
    source: tool("export function t(context: string) { return context; }"),
    takes: [[{ context: "a" }, "a"]],
  },
  "the tag amid strings and prose": {
    source: `// Uses the @tool tag.\nexport const text = \`\n/** @tool */\`;\n/** Adds one. @tool */\nexport function t(n: number) { return n + 1; }`,
    takes: [[{ n: 1 }, 2]],
    shows: ['"Adds one."'],
  },
  "tool tags": {
    source: tool(
      "export function t(n: number) { return n; }",
      "@returns The same number.",
      "@deprecated Use u.",
      '@example {"n": 1}',
      "@example t(1)",
    ),
    shows: [
      "Deprecated. Use u.\\nDoes it.\\nReturns: The same number.",
      '"input_examples":[{"n":1}]',
    ],
  },
  "types through a barrel": {
    source: `import type * as all from "./barrel.js";\nimport { type Two } from "./barrel.js";\n${tool("export function t(a: all.One, b: Two) { return [a, b]; }")}`,
    files: {
      "barrel.ts": `export * from "./one.js";\nexport type { default as Two } from "./two.js";`,
      "one.ts": "/** @minimum 1 */\nexport type One = number;",
      "two.ts": `import type { One } from "./one.js";\nexport default interface Two { one: One }`,
    },
    takes: [[{ a: 1, b: { one: 1 } }, [1, { one: 1 }]]],
    refuses: [{ a: 1, b: { one: 0 } }],
  },
  "zod's inferred types": {
    source: `import { z } from "zod";\nconst Pet = z.object({ /** Its name. */ name: z.string(), size: z.enum(["xl", "m", "s"]), id: z.string().brand("Id") });\n${tool("export function t(pet: z.infer<typeof Pet>): unknown { return pet; }")}`,
    shows: ["Its name.", '["xl","m","s"]', '["name","size","id"]'],
    hides: ["brand"],
  },
};
