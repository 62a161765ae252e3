// Inputs that are meant to stall a server, each parsed once by a fresh process
// with a 512 MB heap. The target is ten times `JSON.parse`, and 100 ms.
import { BIN, OUT, Project, range } from "./projects.js";
import { duration, type Row } from "./timing.js";

const many = (count: number, each: (i: number) => string, joint: string) =>
  range(count).map(each).join(joint);

const TYPES = `
type Zone = ${many(5000, (i) => `"Area${i % 7}/Town_number_${i}"`, " | ")};
type Filter = { all: Filter[] } | { any: Filter[] } | { not: Filter } | { field: string };
type Fork = { kids?: Fork[]; n?: string; a?: 1 } | { kids?: Fork[]; n?: string; b?: 1 };
type Twin = { kids: Twin[]; n: number } | { kids: Twin[]; n: boolean };
type Event = ${many(1000, (i) => `{ type: "event.number.${i}"; n?: number }`, " | ")};
type Field = ${many(1000, (i) => `{ field${i}: number }`, " | ")};
type Alike = ${many(8, (i) => `{ v: ${i} | "x" }`, " | ")};
interface Wide { ${many(700, (i) => `option${i}?: string`, "; ")} }
interface Branch { /** @uniqueItems */ kids: Branch[] }
/** @multipleOf 0.01 */ type Price = number;
/** @format email */ type Email = string;`;

/** The type of the argument, and code for its text. `list` and `nest` build that. */
const CASES: Record<string, [type: string, text: string]> = {
  "wrong names in a union": [
    "({ zone: Zone; at: string } | { zone: Zone; cron: string })[]",
    `list(1000, '{"zone":"Area3/Town_nowhere_else","at":"9"}')`,
  ],
  "names from a long enum": ["Zone[]", `list(4e4, '"Area1/Town_number_4999"')`],
  "the same in capitals": ["Zone[]", `list(4e4, '"AREA1/TOWN_NUMBER_4999"')`],
  "empty objects in a union": ["Filter[]", `list(34e4, "{}")`],
  "16 MB of empty objects": ["Filter[]", `list(55e5, "{}")`],
  "a valid filter": ["Filter[]", `list(26e4, '{"field":"a"}')`],
  "a fault at the end": ["Filter[]", `list(26e4, '{"field":"a"}', "7")`],
  "members that all fit": ["Fork[]", `list(1e5, '{"n":null}')`],
  "the same, repaired": ["Fork[]", `list(13e4, '{"n":1}')`],
  "a fault under 60 unions": [
    "Twin",
    `nest(60, '{"n":true,"kids":[', '{"n":true,"kids":' + list(4e4, '{"kids":[],"n":true}', "{}") + "}", "]}")`,
  ],
  "many nested unions": [
    "Twin[]",
    `list(2e4, nest(2, '{"n":"true","kids":[', "", "]}"))`,
  ],
  "1,000 tags": ["Event[]", `list(35e3, '{"type":"EVENT.number.999"}')`],
  "1,000 members": ["Field[]", `list(6e4, '{"field999":1}')`],
  "1,000 members, misspelt": ["Field[]", `list(6e4, '{"feild999":1}')`],
  "members with the same keys": ["Alike[]", `list(13e4, '{"v":7}')`],
  "700 optional properties": ["Wide[]", `list(34e4, "{}")`],
  "unknown keys": ["Filter", `"{" + each(4e5, (i) => '"k' + i + '":1') + "}"`],
  "a large record": [
    "Record<string, string>",
    `"{" + each(4e5, (i) => '"k' + i + '":1') + "}"`,
  ],
  "numbers for strings": ["string[]", `list(52e4, "1")`],
  "strings for numbers": ["number[]", `list(52e4, '"1.0"')`],
  "objects in strings": ["{ n?: 1 }[]", `list(2e5, '"{}"')`],
  "a list in a string": ["Filter[]", `JSON.stringify(list(5e6, "{}"))`],
  "raw line breaks": ["string", `'"' + "\\n".repeat(16e6) + '"'`],
  "blanks before a fault": ["string", `" ".repeat(16e6) + "[]"`],
  "unique objects": [
    "Set<{ n: number }>",
    `"[" + each(25e4, (i) => '{"n":' + i + "}") + "]"`,
  ],
  "nested unique lists": [
    "Branch",
    `nest(60, '{"kids":[{"kids":[]},', '{"kids":[{"kids":[]}]}', "]}")`,
  ],
  "any JSON": ["unknown", `list(52e4, "[]", "1e999")`],
  dates: ["Date[]", `list(5e5, '"2030-01-31T09:30:00Z"')`],
  URLs: ["URL[]", `list(19e4, '"a:"')`],
  "long integers": ["bigint[]", `list(4000, '"' + "9".repeat(4096) + '"')`],
  prices: ["Price[]", `list(52e4, "0.07")`],
  addresses: ["Email[]", `list(52e4, '"a@b.c"')`],
};

const measure = (bundle: string, tool: string, text: string): string => `
import { parseArguments } from ${JSON.stringify(bundle)};
const each = (count, item) => Array.from({ length: count }, (_, i) => item(i)).join();
const list = (count, item, last = item) => "[" + (item + ",").repeat(count - 1) + last + "]";
const nest = (depth, open, inner, close) => open.repeat(depth) + inner + close.repeat(depth);
const text = Buffer.from('{"v":' + ${text} + "}").toString();
const time = (step) => { const start = performance.now(); return [step(), performance.now() - start]; };
const [parsed, ours] = time(() => parseArguments("${tool}", text).error?.kind ?? "ok");
const [, floor] = time(() => { try { JSON.parse(text); } catch {} });
console.log(JSON.stringify([parsed, ours, floor]));`;

export async function* loadRows(): AsyncGenerator<Row> {
  const cases = Object.entries(CASES);
  const tools = cases.map(
    ([, [type]], i) =>
      `/** A tool. @tool */\nexport function t${i}(args: { v: ${type} }) {}`,
  );
  const project = new Project({ "src/tools.ts": [TYPES, ...tools].join("\n") });
  project.node(BIN, "--providers", "mcp");
  const bundle = await project.bundle(`${OUT}/parse.ts`);
  for (const [i, [name, [, text]]] of cases.entries()) {
    project.write("measure.mjs", measure(bundle, `t${i}`, text));
    const output = project.node("--max-old-space-size=512", "measure.mjs");
    const [kind, ours, floor] = JSON.parse(output) as [string, number, number];
    const allowed = 10 * floor + 100;
    yield {
      work: `Load, ${name} (${kind}), against the time allowed`,
      ours: duration(ours),
      peer: duration(allowed),
      ratio: allowed / ours,
      target: 1,
    };
  }
}
