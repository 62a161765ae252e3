import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/config.js";
import { openProject, runPasses } from "../../src/generate.js";
import { TrackedFs, toPosix } from "../../src/support/tracked-fs.js";
import { readBothWays } from "../support/both-ways.js";
import { OUT, project } from "../support/project.js";
import { tool } from "../support/tool-source.js";

const takes = (type, head = "") =>
  `${head}\n${tool(`export function t(a: ${type}): unknown { return a; }`)}`;
const ORDER = "export interface Order { sku: string }";
const NODE = {
  strict: true,
  target: "es2022",
  module: "nodenext",
  skipLibCheck: true,
  types: [],
};

/** The names of the first tool's arguments, which the shortcut must not change. */
async function argumentsOf(p) {
  const quick = await readBothWays(p);
  expect(quick.diagnostics).toEqual([]);
  return quick.tools[0].arguments.properties.map(({ name }) => name);
}

function link(p, target, name) {
  fs.mkdirSync(join(p.dir, "node_modules"), { recursive: true });
  fs.symlinkSync(
    join(p.dir, target),
    join(p.dir, "node_modules", name),
    "junction",
  );
}

describe("finds types", () => {
  test("through paths in an extended, commented tsconfig with unknown options", async () => {
    const p = project({
      "config/base.json": `\uFEFF{\r\n  // Shared.\r\n  "compilerOptions": { "paths": { "@/*": ["../src/*"] }, "fromTheFuture": true, "target": "es2099", },\r\n}`,
      "tsconfig.json": {
        extends: "./config/base.json",
        compilerOptions: { types: [] },
        include: ["src"],
      },
      "src/order.ts": ORDER,
      "src/tools.ts": takes("Order", `import type { Order } from "@/order";`),
    });
    expect(await argumentsOf(p)).toEqual(["sku"]);
  });

  test("behind a solution-style tsconfig, as Vite makes", async () => {
    const app = {
      ...NODE,
      module: "esnext",
      moduleResolution: "bundler",
      allowImportingTsExtensions: true,
      noEmit: true,
      jsx: "preserve",
    };
    const p = project({
      "tsconfig.json": {
        files: [],
        references: [
          { path: "./tsconfig.node.json" },
          { path: "./tsconfig.app.json" },
        ],
      },
      "tsconfig.node.json": {
        compilerOptions: NODE,
        include: ["vite.config.ts"],
      },
      "tsconfig.app.json": { compilerOptions: app, include: ["src"] },
      "vite.config.ts": "export default {};",
      "src/tools.tsx": `export const view = () => <p>@tool</p>;\n${takes("{ sku: string }")}`,
    });
    expect(await argumentsOf(p)).toEqual(["sku"]);
    await p.generate();
    expect(p.read(`${OUT}/tools.ts`)).toContain('from "../../tools.tsx"');
  });

  test("in a referenced workspace package that was never built", async () => {
    const p = project({
      "tsconfig.json": {
        compilerOptions: NODE,
        include: ["src"],
        references: [{ path: "./shared" }],
      },
      "shared/package.json": {
        name: "shared",
        type: "module",
        exports: { ".": { types: "./dist/index.d.ts" } },
      },
      "shared/tsconfig.json": {
        compilerOptions: {
          ...NODE,
          composite: true,
          rootDir: "src",
          outDir: "dist",
        },
        include: ["src"],
      },
      "shared/src/index.ts": ORDER,
      "src/tools.ts": takes("Order", `import type { Order } from "shared";`),
    });
    link(p, "shared", "shared");
    expect(await argumentsOf(p)).toEqual(["sku"]);
  });

  test("in a linked package, by the condition that the importing file has", async () => {
    const p = project(
      {
        "shared/package.json": {
          name: "shared",
          exports: { import: "./esm.mts", require: "./cjs.cts" },
        },
        "shared/esm.mts": ORDER,
        "shared/cjs.cts": "export interface Order { wrong: 1 }",
        "src/tools.ts": takes("Order", `import type { Order } from "shared";`),
      },
      NODE,
    );
    link(p, "shared", "shared");
    expect(await argumentsOf(p)).toEqual(["sku"]);
  });

  test("that a package augments from a file that no tool imports", async () => {
    const p = project(
      {
        "node_modules/plugin/index.d.ts":
          "export {};\ndeclare global { interface Meta { b: number } }",
        "node_modules/plugin/package.json": {},
        "src/main.ts": `import "plugin";`,
        "src/globals.d.ts": "interface Meta { a: number }",
        "src/tools.ts": takes("Meta"),
      },
      NODE,
    );
    expect((await argumentsOf(p)).toSorted()).toEqual(["a", "b"]);
  });

  test("that are augmented through a barrel", async () => {
    const p = project(
      {
        "src/order.ts": ORDER,
        "src/index.ts": `export * from "./order.js";`,
        "src/plugin.ts": `export {};\ndeclare module "./index.js" { interface Order { gift: boolean } }`,
        "src/tools.ts": takes(
          "Order",
          `import type { Order } from "./order.js";`,
        ),
      },
      NODE,
    );
    expect(await argumentsOf(p)).toEqual(["sku", "gift"]);
  });

  test("and tools beyond the entry point that a tsconfig lists", async () => {
    const p = project({
      "tsconfig.json": { compilerOptions: NODE, files: ["src/main.ts"] },
      "src/main.ts": `import "./tools.js";`,
      "src/tools.ts": takes("{ sku: string }"),
    });
    expect(await argumentsOf(p)).toEqual(["sku"]);
  });
});

test("the shortcut opens no file and no package that signatures do not need", async () => {
  const p = project({
    "src/order.ts": ORDER,
    "src/db.ts": `import OpenAI from "openai";\n/** @context */\nexport type Db = OpenAI;\nexport const client = new OpenAI();`,
    "src/tools.ts": `import { client, type Db } from "./db.js";\nimport type { Order } from "./order.js";\n${tool("export function t(db: Db, a: Order, signal: AbortSignal): string { return client.baseURL; }")}`,
  });
  const { opened } = await readBothWays(p);
  expect(opened.join()).not.toMatch(/openai/);
});

test.each([
  [
    "a method of a library that only a package refers to",
    `import "./lib.js";`,
    "users.toSorted()",
  ],
  [
    "a type that the shortcut goes without",
    "",
    "Array.from(new Float32Array(1), () => users[0])",
  ],
  [
    "a function in another file",
    `import { first } from "./first.js";`,
    "first(users)",
  ],
  [
    "content() on a clean checkout",
    `import { content } from "./generated/tools/index.js";`,
    `users.length ? users : content("none")`,
  ],
])(
  "hidden properties are found in a result inferred through %s",
  async (_, head, expression) => {
    const p = project(
      {
        "src/lib.ts": `/// <reference lib="es2023" />`,
        "src/first.ts":
          "export const first = <T>(items: T[]) => ({ first: items[0] });",
        "src/tools.ts": `${head}\ninterface User { name: string; /** @hidden */ hash: string }\nconst users: User[] = [{ name: "a", hash: "secret" }];\n${tool(`export function t() { return ${expression}; }`)}`,
      },
      { types: [] },
    );
    await argumentsOf(p);
    await p.generate("openai");
    const { openai, dispatch } = await p.load("openai");
    const [{ content }] = openai.formatResults([
      await dispatch({ id: "1", name: "t", arguments: {} }),
    ]);
    expect(content).toContain('{"name":"a"}');
  },
);

test.each([
  ["Node's rules", {}, "tools.ts", "", '"../../tools.js"', "./tools.js"],
  ["an .mts file", {}, "tools.mts", "", '"../../tools.mjs"', "./tools.js"],
  ["a .cts file", {}, "tools.cts", "", '"../../tools.cjs"', "./tools.js"],
  [
    "type stripping",
    {
      allowImportingTsExtensions: true,
      erasableSyntaxOnly: true,
      verbatimModuleSyntax: true,
    },
    "tools.ts",
    "",
    '"../../tools.ts"',
    "./tools.ts",
  ],
  [
    "a bundler",
    { module: "preserve" },
    "tools.ts",
    "",
    '"../../tools"',
    "./tools",
  ],
  [
    "a bundler, with extensions by habit",
    { module: "preserve" },
    "tools.ts",
    `export type { Order } from "./order.js";`,
    '"../../tools.js"',
    "./tools.js",
  ],
  [
    "strict off",
    { strict: false },
    "tools.ts",
    "",
    '"../../tools.js"',
    "./tools.js",
  ],
])("imports suit %s", async (_, options, file, head, toTools, withinOutput) => {
  const p = project(
    {
      "src/order.ts": ORDER,
      [`src/${file}`]: takes("{ sku: string | null }", head),
    },
    { types: [], ...options },
  );
  await p.generate();
  expect(p.read(`${OUT}/tools.ts`)).toContain(toTools);
  expect(p.read(`${OUT}/index.ts`)).toContain(`"${withinOutput}"`);
  expect(p.compile()).toBe("");
});

test("include, exclude and naming choose and name the tools", async () => {
  const named = (name) => tool(`export function ${name}() {}`);
  const p = project({
    "toolwright.config.json": {
      include: ["src/api"],
      exclude: ["**/*.test.ts"],
      naming: "snake_case",
    },
    "src/api/a.ts": named("getHTTPStatus2") + named("listURLs"),
    "src/api/a.test.ts": named("inTest"),
    "src/other.ts": named("elsewhere"),
  });
  expect((await p.inspect()).tools.map(({ name }) => name)).toEqual([
    "get_http_status2",
    "list_urls",
  ]);
});

test.each([
  ["a parameter's type", "(id: string, n: number)", "(id: string, n: string)"],
  ["a new parameter", "(id: string)", "(id: string, n: number)"],
  ["a removed parameter", "(id: string, n: number)", "(id: string)"],
  ["a renamed property", "(a: { id: string })", "(a: { key: string })"],
  [
    "a property that became required",
    "(a: { id?: string })",
    "(a: { id: string })",
  ],
  ["a narrowed union", `(a: "x" | "y")`, `(a: "x")`],
  [
    "a brand's base",
    "(id: string & { __brand: 1 })",
    "(id: number & { __brand: 1 })",
  ],
  ["an enum's values", "(a: { level: Before[] })", "(a: { level: After[] })"],
])(
  "the compiler notices %s before anyone regenerates",
  async (_, before, after) => {
    const source = (parameters) =>
      `enum Before { A, B }\nenum After { A, B = 2 }\n${tool(`export function t${parameters} {}`)}`;
    const p = project({ "src/tools.ts": source(before) }, { types: [] });
    await p.generate("openai");
    expect(p.compile()).toBe("");
    p.write("src/tools.ts", source(after));
    expect(p.compile()).toMatch(/generated\/tools\/tools\.ts/);
  },
);

test("reading again after each edit gives what a fresh run gives", async () => {
  const user = (name, type) =>
    `import type { ${type} } from "./barrel.js";\n${tool(`export function ${name}(a: { v: ${type}; same: { n: 1 } }): void {}`)}`;
  const p = project(
    {
      "src/types.ts":
        "export type Unit = 'c';\nexport interface Tree { kids: Tree[] }",
      "src/barrel.ts": `export * from "./types.js";`,
      "src/a.ts": user("a", "Unit"),
      "src/b.ts": user("b", "Tree"),
      "src/c.ts": tool("export function c(a: { same: { n: 1 } }): void {}"),
    },
    NODE,
  );
  const inputs = new TrackedFs();
  const session = openProject(loadConfig({ cwd: p.dir }, inputs), inputs);
  await runPasses(session, {});
  for (const [file, text] of [
    [
      "src/c.ts",
      tool("export function c(a: { same: { n: 1 }; more: 2 }): void {}"),
    ],
    ["src/a.ts", user("a", "Tree")],
    ["src/a.ts", user("a", "Unit")],
    ["src/b.ts", user("b", "Unit")],
    ["src/types.ts", "export type Unit = 'f';"],
    ["src/types.ts", "export type Unit = 'f' | (() => 1);"],
    ["src/types.ts", "export type Unit = ;"],
    ["src/types.ts", "export type Unit = 'k';"],
    ["src/c.ts", "export {};"],
  ]) {
    p.write(file, text);
    const path = toPosix(join(p.dir, file));
    session.reader.refresh([path]);
    const [again, fresh] = [await runPasses(session, {}), await p.inspect()];
    expect([again.files, again.diagnostics], text).toEqual([
      fresh.files,
      fresh.diagnostics,
    ]);
  }
});

test("a result leaves out a class's private fields, unless the class says what to show", async () => {
  const source = `class Client { url = "u"; constructor(private key: string) {} }
    class Money { private cents = 5; toJSON() { return { cents: this.cents }; } }
    ${tool(`export function t() { return { client: new Client("secret"), money: new Money() }; }`)}`;
  const p = project({ "src/tools.ts": source });
  await p.generate("openai");
  const { openai, dispatch } = await p.load("openai");
  const [{ content }] = openai.formatResults([
    await dispatch({ id: "1", name: "t", arguments: {} }),
  ]);
  expect(content).toBe('{"client":{"url":"u"},"money":{"cents":5}}');
});

test.each([
  { target: "es2017" },
  { target: "es2025" },
  { target: "esnext" },
  { target: undefined },
  { lib: ["es2022", "esnext.iterator", "dom"] },
])("the shortcut knows the language's own types under %j", async (options) => {
  const source = `interface User { name: string; /** @hidden */ password: string }
/** Finds. @tool */ export function find(tags: string[]): User[] { return []; }
/** Counts. @tool */ export async function count(...ns: number[]) { return ns; }`;
  const p = project({ "src/tools.ts": source }, options);
  const quick = await readBothWays(p);
  expect(quick.tools[0].result.items.hidden).toEqual(["password"]);
});
