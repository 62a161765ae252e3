// Random result types, each with a secret and a visible word at its heart.
import fc from "fast-check";

export const PRELUDE = `import { Exclude } from "class-transformer";
import { pgTable, text } from "drizzle-orm/pg-core";
/** @hidden */
type Key = string;
type Keys<T> = { [K in keyof T & string]: T[K] };
type Renamed<T> = { [K in Extract<keyof T, string> as \`\${K}_\`]: T[K] };
type Merge<A, B> = { [K in keyof A | keyof B]: K extends keyof A ? A[K] : K extends keyof B ? B[K] : never };
const renamed = <T extends object>(value: T) =>
  Object.fromEntries(Object.entries(value).map(([key, part]) => [key + "_", part])) as Renamed<T>;
class Box<T> { constructor(private held: T) {} toJSON(): T { return this.held; } }
interface Chain<T> { item: T; next?: Chain<T> }
const loosely = (work: () => unknown) => async (): Promise<unknown> => work();
`;

const ROW = '{ name: "shown", key: "SECRET" }';

/** Each declares the type `$`, and gives a value of it. */
const HEARTS = {
  tag: ["interface $ { name: string; /** @hidden */ key: string }", ROW],
  alias: ["interface $ { name: string; key: Key }", ROW],
  inherited: [
    "interface $Base { /** @hidden */ key: string }\ninterface $ extends $Base { name: string; key: string }",
    ROW,
  ],
  private: ['class $ { name = "shown"; private key = "SECRET" }', "new $()"],
  excluded: [
    'class $ { name = "shown"; @Exclude() key = "SECRET" }',
    "new $()",
  ],
  column: [
    'const $Table = pgTable("t", { name: text(), /** @hidden */ key: text() });\ntype $ = typeof $Table.$$inferSelect;',
    ROW,
  ],
  undeclared: ["interface $ { name: string }", `Object.assign(${ROW})`],
};

/** Each makes a type and a value from the type `T` and its value `v`. */
const COMPUTED = {
  Partial: ["Partial<T>", "v"],
  Readonly: ["Readonly<T>", "v"],
  Omit: ['Omit<T, "id">', "v"],
  Keys: ["Keys<T>", "v"],
  Renamed: ["Renamed<T>", "renamed(v)"],
  Merge: ["Merge<T, { n: number }>", "Object.assign(v, { n: 1 })"],
  intersection: ["T & { id?: number }", "v"],
  spread: [undefined, "({ ...v, id: 1 })"],
  rest: [undefined, "(({ extra: _, ...rest }) => rest)({ ...v, extra: 1 })"],
};

const CONTAINERS = {
  array: ["T[]", "[v]"],
  tuple: ["[number, T]", "[1, v]"],
  record: ["Record<string, T>", "{ a: v }"],
  map: ["Map<string, T>", 'new Map([["a", v]])'],
  set: ["Set<T>", "new Set([v])"],
  property: ["{ part?: T | null }", "{ part: v }"],
  union: [
    "{ ok: true; data: T } | { ok: false; data: unknown }",
    "{ ok: true, data: v }",
  ],
  toJSON: ["Box<T>", "new Box(v)"],
  recursion: ["Chain<T>", "{ item: v, next: { item: v } }"],
  settled: [
    "PromiseSettledResult<T>[]",
    '[{ status: "fulfilled", value: v }, { status: "rejected", reason: "SECRET" }]',
  ],
};

const ENDINGS = {
  written: "export async function $(): Promise<T> { return v; }",
  inferred: "export function $() { return v; }",
  "or empty": "export function $() { return [v].at(0) ?? {}; }",
  wrapped: "export const $ = loosely(() => v);",
  cast: "export function $() { return v as any; }",
};

const keyOf = (table) => fc.constantFrom(...Object.keys(table));

const recipe = fc
  .record({
    heart: keyOf(HEARTS),
    computed: fc.array(keyOf(COMPUTED), { maxLength: 3 }),
    containers: fc.array(keyOf(CONTAINERS), { maxLength: 3 }),
    ending: keyOf(ENDINGS),
  })
  // Data of no type keeps only what was marked, and under the name it was marked by.
  .filter(({ heart, computed, ending }) => {
    if (ending !== "wrapped" && ending !== "cast") return true;
    return (
      heart !== "undeclared" &&
      !(heart === "private" && computed.includes("Renamed"))
    );
  });

/** Tools named `t0`, `t1` and so on, each with its recipe and its source. */
export function randomTools(seed, count) {
  return fc.sample(recipe, { seed, numRuns: count }).map((made, i) => {
    const name = `t${i}`;
    const steps = [
      ...made.computed.map((each) => COMPUTED[each]),
      ...made.containers.map((each) => CONTAINERS[each]),
    ];
    const at = (text, step) =>
      text
        .replace(/\bT\b/g, `T${i}_${step}`)
        .replace(/\bv\b/g, `v${i}_${step}`);
    const named = (text, word) =>
      text.replace(/\$\$?/g, (found) => (found === "$" ? word : "$"));
    const [declaration, value] = HEARTS[made.heart].map((text) =>
      named(text, `T${i}_0`),
    );
    const lines = [
      declaration,
      at(`const v: T = ${value};`, 0),
      ...steps.map(([type, derived], step) =>
        type
          ? at(`type T = @; const v = (@) as T;`, step + 1)
              .replace("@", () => at(type, step))
              .replace("@", () => at(derived, step))
              .replace(" as T", " as unknown as T")
          : at("const v = @; type T = typeof v;", step + 1).replace("@", () =>
              at(derived, step),
            ),
      ),
      "/** A case. @tool */",
      named(at(ENDINGS[made.ending], steps.length), name),
    ];
    return {
      name,
      recipe: Object.values(made).flat().join(", "),
      source: lines.join("\n"),
    };
  });
}
