import { beforeAll, expect, test } from "vitest";
import { project } from "../support/project.js";
import { tool } from "./cases.js";

const takes = (type, prelude = "", doc = "") =>
  `${prelude}\n${tool(`export function t(a: {\n  ${doc && `/** ${doc} */`} v: ${type};\n}) { return a; }`)}`;

// [source, the message followed by the fix, the text that the position points at]
const errors = {
  "context in an intersection that comes to one interface": [
    takes(
      "User & Me",
      "interface User { id: string }\n/** @context */\ntype Me = User;",
    ),
    /is of a @context type/,
    "v:",
  ],
  "tag in a plain comment": [
    tool("export function t(/* @context */ id: string) {}"),
    /outside a doc comment/,
    "@context",
  ],
  "tag behind a parameter": [
    tool("export function t(q: string, /** @context */\nid: string) {}"),
    /no effect here/,
    "@context",
  ],
  "tag in a second comment": [
    `/** @approval */\n${tool("export function t() {}")}`,
    /no effect here/,
    "@approval",
  ],
  "guard inside a sentence": [
    takes("string", "", "Is @hidden from the model"),
    /backticks/,
    "@hidden",
  ],
  "tag inside a type": [
    takes("Array</** @minLength 1 */ string>"),
    /no effect here/,
    "@minLength",
  ],
  "hidden member of an enum": [
    takes("E", "enum E { A,\n/** @hidden */ B }"),
    /Exclude/,
    "@hidden",
  ],
  "hidden result": [
    `/** @hidden */\ntype Key = string;\n${tool('export function t(): Key { return ""; }')}`,
    /only a property/,
    "Key {",
  ],
  "tags of a @param that names nothing": [
    tool("export function t(a: { b: 1 }) {}", "@param a.c @hidden"),
    /no effect/,
    "@param",
  ],
  "pattern in quotes": [
    takes("string", "", '@pattern "^a$"'),
    /bare regular/,
    "@pattern",
  ],
  "pattern with prose": [
    takes("string", "", "@pattern ^a$ Only a."),
    /bare regular/,
    "@pattern",
  ],
  "context of unknown type": [
    tool("export function t(ctx: unknown, q: string) {}"),
    /@context ctx/,
    "ctx",
  ],
  "symbol key with data": [
    takes("{ [key]: string }", "declare const key: unique symbol;"),
    /symbol for its key/,
    "[key]",
  ],
  "index signatures that differ": [
    takes("{ [k: string]: 1 | 2; [k: number]: 1 }"),
    /different types/,
    "v:",
  ],
  "empty array with no type": [
    tool("export function t(list = []) {}"),
    /has no type/,
    "list",
  ],
  generator: [tool("export function* t() {}"), /generator/, "@tool"],
  "needs this": [
    tool("export function t(this: Date) {}"),
    /needs a `this`/,
    "@tool",
  ],
  "unresolved type": [
    takes("Order[]", `import type { Order } from "./missing.js";`),
    /`a\.v\[\]` uses `Order`, which does not resolve/,
    "Order[",
  ],
  "unresolved under Omit": [
    takes(`Omit<Gone, "a">`),
    /`Gone`, which does not resolve/,
    "Gone",
  ],
  "unresolved under keyof": [takes("keyof Gone"), /does not resolve/, "Gone"],
  "unresolved base": [
    takes("Child", "interface Child extends Gone { a: 1 }"),
    /`Gone`/,
    "Gone",
  ],
  "unresolved though optional": [
    takes("{ deep?: Gone | null }"),
    /a\.v\.deep.*does not resolve/,
    "Gone",
  ],
  "function deep down": [
    takes("{ list: { run: () => void }[] }"),
    /`a\.v\.list\[\]\.run` is a function.*@context/,
    "run",
  ],
  "class with methods": [takes("RegExp"), /RegExp.*method.*@context/, "v:"],
  "class with private members": [
    takes("Vault", "class Vault { private key = 1 }"),
    /private member `key`/,
    "v:",
  ],
  buffer: [takes("Buffer"), /Use Uint8Array/, "v:"],
  symbol: [takes("symbol"), /`symbol`, which JSON cannot carry/, "v:"],
  "map with number keys": [
    takes("Map<number, string>"),
    /keys are not strings/,
    "v:",
  ],
  "elements after a rest": [
    takes("[...string[], number]"),
    /rest element/,
    "v:",
  ],
  "endless generic": [
    takes(
      "Nest<1>",
      "interface Nest<T> { a?: Nest<T[]>; b?: Nest<Set<T>>; c?: Nest<[T]> }",
    ),
    /never ends: `Nest`/,
    "a?",
  ],
  "untyped parameter": [
    tool("export function t(x) { return x; }"),
    /`x` has no type.*unknown/,
    "x",
  ],
  "correlated generic": [
    `interface R { a: 1; b: 2 }\n${tool("export function t<K extends keyof R>(key: K, value: R[K]) {}")}`,
    /`value`.*type parameter/,
    "value",
  ],
  "context inside arguments": [
    takes("{ who?: UserId }", "/** @context */ type UserId = string;"),
    /a\.v\.who.*@context type/,
    "who",
  ],
  "context in a list": [
    takes(`Pick<Env, "k">[]`, "/** @context */ interface Env { k: 1 }"),
    /@context type/,
    "v:",
  ],
  "context that names nothing": [
    tool("export function t(db: 1) {}", "@context bd"),
    /names no parameter.*"db"/,
    "@context",
  ],
  "unmarked context": [
    tool("export function t(context: { userId: string }) {}"),
    /"@context context".*"@param context"/,
    "context:",
  ],
  "required hidden property": [
    takes("string", "", "@hidden"),
    /@hidden but required/,
    "v:",
  ],
  "misspelt value tag": [
    takes("number", "", "Count. @maximun 3"),
    /Did you mean @maximum/,
    "@maximun",
  ],
  "another tool's value tag": [
    takes("number", "", "@min 3"),
    /Did you mean @minimum/,
    "@min",
  ],
  "misspelt tool tag": [
    tool("export function t() {}", "@aproval"),
    /Did you mean @approval/,
    "@aproval",
  ],
  "wrong letter case": [
    tool("export function t() {}", "@readOnly"),
    /Did you mean @readonly/,
    "@readOnly",
  ],
  "misspelt @tool": [
    "/**\n * Does it.\n * @Tool\n */\nexport function t() {}",
    /Did you mean @tool/,
    "@Tool",
  ],
  "tag on the wrong type": [
    takes("string[]", "", "@minLength 1"),
    /is for strings.*@minItems/,
    "@minLength",
  ],
  "tag without its number": [
    takes("number", "", "@minimum one"),
    /needs a number/,
    "@minimum",
  ],
  "bound that no literal meets": [
    takes("1 | 2", "", "@minimum 3"),
    /no value that meets its tags/,
    "v:",
  ],
  "bounds that cross": [
    takes("number", "", "@minimum 5 @maximum 1"),
    /No value can meet/,
    "@minimum",
  ],
  "invalid pattern": [
    takes("string", "", "@pattern (a"),
    /not valid/,
    "@pattern",
  ],
  "pattern between slashes": [
    takes("string", "", "@pattern /^a$/i"),
    /without slashes/,
    "@pattern",
  ],
  "unknown format": [
    takes("string", "", "@format e-mail"),
    /Did you mean "email"/,
    "@format",
  ],
  "value tag on a tool": [
    tool("export function t(n: number) {}", "@minimum 1"),
    /no effect on a tool/,
    "@minimum",
  ],
  "label with an unknown placeholder": [
    tool("export function t(query: string) {}", "@label Finding {qeury}"),
    /Did you mean "query"/,
    "@label",
  ],
  "timeout in seconds": [
    tool("export function t() {}", "@timeout 5s"),
    /milliseconds/,
    "@timeout",
  ],
  "example that is not JSON": [
    tool("export function t(n: number) {}", '@example {"n": 1,}'),
    /not valid JSON/,
    "@example",
  ],
  "plain block comment": [
    "/* @tool */\nexport function t() {}",
    /outside a doc comment/,
    "@tool",
  ],
  "comment above another": [
    "/** @tool */\n/** Does it. */\nexport function t() {}",
    /belongs to no function/,
    "@tool",
  ],
  "comment above nothing": [
    "export class C {\n  /** @tool */\n}",
    /belongs to no function/,
    "@tool",
  ],
  "on an interface": [tool("export interface T {}"), /not a function/, "@tool"],
  "on a number": [tool("export const t = 1;"), /not a function/, "@tool"],
  "inside a function": [
    `export function outer() {\n${tool("function t() {}")}}`,
    /top level/,
    "@tool",
  ],
  "private method": [
    `export class C {\n${tool("private t() {}")}}`,
    /public/,
    "@tool",
  ],
  "method of a class not exported": [
    `class C {\n${tool("t() {}")}}\nexport {};`,
    /`C` to be exported/,
    "@tool",
  ],
  "implementation of overloads": [
    `export function t(a: 1): void;\nexport function t(a: 2): void;\n${tool("export function t(a: number) {}")}`,
    /2 overloads/,
    "@tool",
  ],
  "no name": [
    "/** Does it. @tool */\nexport default () => 1;",
    /no name/,
    "@tool",
  ],
  "description after the tag": [
    "/** @tool Get the weather */\nexport function t() {}",
    /Only the tool's name/,
    "@tool",
  ],
  "name that providers refuse": [
    "/** Does it.\n * @tool kb.search */\nexport function t() {}",
    /"@tool kb_search"/,
    "t()",
  ],
  "syntax error": [
    tool("export function t(a: string,, b) {}"),
    /Syntax error/,
    ", b",
  ],
};

const warnings = {
  "patterned index beside names": [
    takes("{ a: 1; [k: `x-${string}`]: 1 }"),
    /left out/,
    "v:",
  ],
  "optional callback": [
    takes("{ onDone?: () => void }"),
    /`a\.v\.onDone` is a function.*left out/,
    "onDone",
  ],
  "no description": [
    "/** @tool bare */\nexport function t() {}",
    /no description/,
    "t()",
  ],
  "@param that names nothing": [
    tool("export function t(query: string) {}", "@param qeury Text."),
    /Did you mean "query"/,
    "@param",
  ],
};

const cases = [
  ["error", errors],
  ["warning", warnings],
]
  .flatMap(([severity, table]) =>
    Object.entries(table).map(([title, [source, pattern, pointsAt]]) => ({
      severity,
      title,
      source,
      pattern,
      pointsAt,
    })),
  )
  .map((each, i) => ({
    ...each,
    file: `src/case${i}.ts`,
    source: each.source.replace(" * @tool\n", ` * @tool t${i}\n`),
  }));

let generation;

beforeAll(async () => {
  generation = await project(
    Object.fromEntries(cases.map(({ file, source }) => [file, source])),
  ).inspect();
});

test("one run reports them all, and gives no files", () => {
  expect(generation.diagnostics.length).toBeGreaterThanOrEqual(cases.length);
  expect(generation.files).toEqual([]);
});

test.each(cases)("$title", ({ file, source, severity, pattern, pointsAt }) => {
  const found = generation.diagnostics.find(
    (each) => each.severity === severity && each.at.file.endsWith(file),
  );
  expect(`${found?.message} ${found?.fix}`).toMatch(pattern);
  expect(
    source
      .split("\n")
      [found.at.line - 1].slice(found.at.column - 1)
      .slice(0, pointsAt.length),
  ).toBe(pointsAt);
});

test("a part is left out with a warning wherever it is repeated", async () => {
  const part = "{ s: string; n?: -1n }";
  const source = tool(
    `export function t(x: {\none: ${part};\ntwo: ${part} }) {}`,
  );
  const { diagnostics } = await project({ "src/tools.ts": source }).inspect();
  expect(diagnostics.map(({ at }) => at.line)).toEqual([5, 6]);
});

test("a fault is reported wherever it is repeated, in the order of the source", async () => {
  const part = "{ /** @minimum 1 */ s: string }";
  const source = `/** A. @tool */\nexport function a(x: {\none: ${part};\ntwo: ${part} }) {}\n/** B. @tool */\nfunction b() {}`;
  const { diagnostics } = await project({ "src/tools.ts": source }).inspect();
  expect(diagnostics.map(({ at }) => at.line)).toEqual([3, 4, 5]);
});

test.each([
  ['{"m": 1}', /`n` is missing.*`m` is not a known key/],
  ['{"n": "1"}', /had to read JSON out of a string/],
  ['{"n": 0}', /at least 1/],
])("the example %s is held against the decoder", async (example, pattern) => {
  const source = tool(
    "export function t(/** @minimum 1 */ n: number) {}",
    `@example ${example}`,
  );
  const { diagnostics } = await project({ "src/tools.ts": source }).inspect();
  expect(diagnostics.map(({ message }) => message).join()).toMatch(pattern);
});
