import { beforeAll, expect, test } from "vitest";
import { readBothWays } from "../support/both-ways.js";
import { project } from "../support/project.js";
import { validator } from "../support/schemas.js";
import { tool } from "./cases.js";

const SESSION = "/** @context */\ninterface Session { user: { id: string } }\n";
const typed = (type, prelude = "") =>
  `${SESSION}${prelude}\n${tool(`export function t(secret: ${type}, q: string) {}`)}`;
const PLAIN = "export function t(secret: string, q: string) {}";
const PAIR = "export function t(secret: string, other: string, q: string) {}";

// Whatever the way, the model is left with `q` alone.
const parameters = {
  "names with spaces between": tool(PAIR, "@context secret other"),
  "names with a conjunction": tool(PAIR, "@context secret and other"),
  "a colon": tool(PLAIN, "@context: secret"),
  parentheses: tool(PLAIN, "@context(secret)"),
  "prose that mentions a parameter": tool(PLAIN, "@context secret for the q"),
  "an index into a subtype": typed(
    'Sub["user"]',
    "interface Sub extends Session {}",
  ),
  "a class that implements": typed(
    "Impl",
    'class Impl implements Session { user = { id: "" } }',
  ),
  "a conditional type": typed(
    "Deep<Id>",
    "/** @context */\ntype Id = string;\ntype Deep<T> = T extends object ? Partial<T> : T;",
  ),
  "a member of an enum": typed("Role.A", "/** @context */\nenum Role { A, B }"),
  "a type parameter":
    SESSION +
    tool("export function t<S extends Session>(secret: S, q: string) {}"),
  "the implementation of an overload": `${tool("export function t(secret: string, q: string): void;")}export function t(): void;\n/** @context secret */\nexport function t(secret?: string, q?: string) {}`,
  "the type of a const": `type Handler = (/** @context */ secret: string, q: string) => void;\n${tool("export const t: Handler = (secret, q) => {};")}`,
  "a wrapped function": `/** @context secret */\nfunction inner(secret: string, q: string) {}\nconst wrap = <A extends unknown[]>(f: (...a: A) => void) => (...a: A) => f(...a);\n${tool("export const t = wrap(inner);")}`,
  "a hidden alias": `/** @hidden */\ntype Key = string;\n${tool("export function t(q: string, secret?: Key[]) {}")}`,
  "@hidden after @param": tool(
    "export function t(a: { secret?: string; q: string }) {}",
    "@param a.secret @hidden",
  ),
  "a property declared again": `interface Base {\n/** @hidden */ secret?: string }\ninterface Sub extends Base { secret?: "a"; q: string }\n${tool("export function t(a: Sub) {}")}`,
};

const USER = `interface User {\n  name: string;\n  /** @hidden */\n  hash: string;\n}\nconst user: User = { name: "shown", hash: "secret" };\n/** @hidden */\ntype Key = string;\n`;
const gives = (type, value, prelude = "") =>
  `${USER}${prelude}\n${tool(`export function t()${type && `: ${type}`} { return ${value}; }`)}`;

// Each gives "shown" and keeps "secret".
const results = {
  Omit: gives('Omit<User, "hash">', "user"),
  Pick: gives('Pick<User, "name">[]', "[user]"),
  "renamed keys": gives(
    "Loud<User>",
    '{ NAME: "shown", HASH: "secret" }',
    "type Loud<T> = { [K in keyof T as Uppercase<K & string>]: T[K] };",
  ),
  "a class that implements": gives(
    "Row",
    "new Row()",
    'class Row implements User { name = "shown"; hash = "secret" }',
  ),
  "an interface that extends Array": gives(
    "Users",
    "[user]",
    "interface Users extends Array<User> {}",
  ),
  "an array with a total": gives("", "Object.assign([user], { total: 1 })"),
  "a subclass of Map": gives(
    "ById",
    'new ById([["a", user]])',
    "class ById extends Map<string, User> {}",
  ),
  "the keys of a Map": gives("Map<User, number>", "new Map([[user, 1]])"),
  Iterable: gives("Iterable<User>", "[user]"),
  "a rest in front": gives("[...User[], number]", "[user, 1]"),
  toJSON: gives(
    "Box",
    "new Box()",
    "class Box { toJSON(): User { return user; } }",
  ),
  "an alias in containers": gives(
    "{ a: Array<Key>; b: Record<string, Key>; c: [Key]; d: Key[][] | null; e: string }",
    '{ a: ["secret"], b: { k: "secret" }, c: ["secret"], d: [["secret"]], e: "shown" }',
  ),
  "an inferred hidden interface": gives(
    "",
    '{ vault, name: "shown" }',
    '/** @hidden */\ninterface Vault { key: string }\nconst vault: Vault = { key: "secret" };',
  ),
  "a key that another member requires": gives(
    "User | { id: string; hash: string }",
    '{ id: "shown", hash: "secret" }',
  ),
  "a subclass of Error": gives(
    "Failure",
    'new Failure("shown")',
    'class Failure extends Error { code = "secret" }',
  ),
  "an object that is an array": gives("object", '["shown"]'),
};

const sources = [...Object.values(parameters), ...Object.values(results)];
const nameOf = (source) => `t${sources.indexOf(source)}`;
const all = project(
  Object.fromEntries(
    sources.map((source) => [
      `src/${nameOf(source)}.ts`,
      source.replace(" * @tool\n", ` * @tool ${nameOf(source)}\n`),
    ]),
  ),
);
let generation;
let out;

beforeAll(async () => {
  generation = await all.generate("mcp");
  out = await all.load("mcp");
});

const entryOf = (source) =>
  out.mcp.tools.find(({ name }) => name === nameOf(source));

test("the output compiles, with no warning, and is the same by shortcut or not", async () => {
  expect(generation.diagnostics).toEqual([]);
  expect(all.compile()).toBe("");
  await readBothWays(all);
});

test.each(Object.entries(parameters))(
  "a parameter is kept from the model by %s",
  (_, source) => {
    expect(Object.keys(entryOf(source).inputSchema.properties)).toEqual(["q"]);
  },
);

test.each(Object.entries(results))(
  "a result hides, and fits its schema: %s",
  async (_, source) => {
    const { name, outputSchema = true } = entryOf(source);
    const result = await out.mcp.callTool({ name, arguments: {} });
    expect(JSON.stringify(result)).toContain("shown");
    expect(JSON.stringify(result)).not.toContain("secret");
    expect(validator(outputSchema)(result.structuredContent)).toBe(true);
  },
);

test("a JavaScript typedef can be context", async () => {
  const source = `/**\n * @typedef {{ id: string }} Session\n * @context\n */\n\n${tool("export function t(secret, q) {}", "@param {Session} secret", "@param {string} q")}`;
  const { tools, diagnostics } = await project(
    { "src/t.js": source },
    { allowJs: true },
  ).inspect();
  expect(diagnostics).toEqual([]);
  expect(tools[0].arguments.properties.map(({ name }) => name)).toEqual(["q"]);
});

test("a decorator or a string is not taken for a misplaced tag", async () => {
  const source = `declare const format: any;\nclass Row {\n  @format\n  note = \`\n@hidden\`;\n}\n${tool("export function t(row: Row) {}")}`;
  const { diagnostics } = await project({ "src/t.ts": source }).inspect();
  expect(diagnostics).toEqual([]);
});
