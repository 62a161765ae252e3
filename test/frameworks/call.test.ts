import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BIN, OUT, project } from "../support/project.js";
import { CALENDAR } from "./calendar.js";

const tool = (code) => `/** Does it.\n * @tool */\nexport ${code}\n`;

describe("the calendar, with no output on disk", () => {
  const calendar = project({
    "src/tools.ts": CALENDAR,
    "src/browser.ts":
      "/** Locates.\n * @tool\n * @external */\nexport declare function locate(): string;",
    "src/context.ts": `
      setInterval(() => {}, 1000);
      export default Promise.resolve({ log: { push: console.log } });`,
  });
  const cancel = (input) =>
    spawnSync(
      process.execPath,
      [BIN, "call", "cancel", '{"id":7}', "--context", "src/context.ts"],
      { cwd: calendar.dir, input, encoding: "utf8" },
    );

  test("prints what the model would see, and writes nothing", () => {
    expect(calendar.cli("call", "guests", "{'count':'1'}")).toMatchObject({
      status: 0,
      stdout: '[{"name":"A"}]\n',
    });
    expect(calendar.exists("src/generated")).toBe(false);
  });

  test.each([
    ["book", /at: is missing/],
    ["sync", /The call failed[^]*postgres[^]*src[\\/]tools\.ts:\d+/],
    ["locate", /no body to run here\.\n$/],
    ["wait", /lacks log\. Pass --context/],
  ])("explains why %s fails", (name, explanation) => {
    const { status, stdout, stderr } = calendar.cli("call", name);
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(explanation);
  });

  test("asks for approval, and exits though a timer is open", () => {
    const [approved, unanswered] = [cancel("y\n"), cancel("")];
    expect([approved.status, unanswered.status]).toEqual([0, 1]);
    expect(approved.stderr).toContain("cancelled 7");
    expect(approved.stdout).not.toContain("cancelled");
    expect(unanswered.stderr).not.toContain("cancelled");
  });
});

test("each call sees the sources as they are now", () => {
  const app = project({
    "src/unit.ts": `export type Unit = "c";`,
    "src/tools.ts": `import type { Unit } from "./unit.js";
      ${tool("function show(unit: Unit) { return unit; }")}`,
  });
  const show = () => app.cli("call", "show", '{"unit":"f"}').status;
  expect([show(), show()]).toEqual([1, 1]);
  app.write("src/unit.ts", `export type Unit = "f";`);
  expect(show()).toBe(0);
});

test("an ESM project keeps its aliases, packages and locations", () => {
  const app = project(
    {
      "src/deep/tools.ts": `#!/usr/bin/env node
        import { readFileSync } from "node:fs";
        import { dirname } from "node:path";
        import { fileURLToPath } from "node:url";
        import { content } from "@/generated/tools";
        import { tools } from "@/generated/tools/openai";
        import { linked } from "linked";
        import { near } from "near";

        export const [require, module] = [1, 2];
        const __dirname = dirname(fileURLToPath(import.meta.url));
        ${tool(`function show() {
          const note = readFileSync(__dirname + "/note.txt", "utf8");
          return content([note, near, linked, tools[0]?.type].join());
        }`)}`,
      "src/deep/note.txt": "note",
      "src/deep/node_modules/near/package.json": {
        type: "module",
        exports: "./main.js",
      },
      "src/deep/node_modules/near/main.js": `export const near = import.meta.url.split("/").at(-2);`,
      "packages/linked/package.json": { exports: "./main.ts" },
      "packages/linked/main.ts": `export const linked: string = "linked";`,
      [`${OUT}/index.ts`]: `throw new Error("stale");`,
    },
    {
      module: "esnext",
      moduleResolution: "bundler",
      paths: { "@/*": ["./src/*"] },
    },
  );
  symlinkSync(
    join(app.dir, "packages/linked"),
    join(app.dir, "src/deep/node_modules/linked"),
    "junction",
  );
  expect(app.cli("call", "show").output).toBe("note,near,linked,function\n");
  expect(app.read(`${OUT}/index.ts`)).toContain("stale");
});

test("a workspace package that is not built is named", () => {
  const app = project({
    "src/tools.ts": `import { name } from "library";
      ${tool("function show(): string { return name; }")}`,
    "node_modules/.keep": "",
    "library/package.json": { name: "library", main: "dist/index.js" },
  });
  symlinkSync(
    join(app.dir, "library"),
    join(app.dir, "node_modules/library"),
    "junction",
  );
  expect(app.cli("call", "show").stderr).toMatch(
    /workspace package at library\.\nfix: Build that package/,
  );
});

test("under Yarn Plug'n'Play, a package's missing type is put down to that", () => {
  const app = project({
    "pnp.cjs": `process.versions.pnp = "3";`,
    "src/tools.ts": `import type { Note } from "zipped";
      ${tool("function save(note: Note) {}")}`,
  });
  const { stderr } = app.node("--require", "./pnp.cjs", BIN, "call", "save");
  expect(stderr).toContain("nodeLinker: node-modules");
});

test("a CommonJS project loads its packages with require", () => {
  const app = project({
    "package.json": {},
    "src/tools.ts": `
      import { basename } from "node:path";
      import { flavour } from "dual";

      if (require.main === module) throw new Error("not the entry");
      ${tool(`function show(): string[] {
        const data = require.resolve("./data.json");
        return [flavour, basename(__dirname), basename(__filename), basename(data), require("./data.json")];
      }`)}`,
    "src/data.json": '"data"',
    "node_modules/dual/package.json": {
      exports: { import: "./main.mjs", require: "./main.js" },
    },
    "node_modules/dual/main.js": `Object.assign(exports, { flavour: "required" });`,
  });
  expect(app.cli("call", "show").output).toBe(
    '["required","src","tools.ts","data.json","data"]\n',
  );
});

test.each([
  [
    "an import that is missing",
    `import "./gone.js";`,
    [],
    /tools\.ts:1:8[^]*gone\.js/,
  ],
  [
    "a module that throws",
    `throw new Error("no URL");`,
    [],
    /not be loaded.*no URL/,
  ],
  [
    "a context with no default export",
    "",
    ["--context", "src/tools.ts"],
    /default export/,
  ],
])("%s is reported", (_, head, flags, message) => {
  const app = project({
    "src/tools.ts": `${head}\n${tool("function a() {}")}`,
  });
  const { status, stderr } = app.cli("call", "a", ...flags);
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
});

test("injection by decorator metadata works, beside Next.js's server-only", () => {
  const app = project(
    {
      "package.json": {},
      "src/prices.ts": `
        import "server-only";
        export interface Currency { code: string }
        export class Prices { of(sku: string) { return sku.length; } }`,
      "src/shop.ts": `
        import { Currency, Prices } from "./prices";
        const Injectable = (): ClassDecorator => () => {};
        @Injectable()
        export class Shop {
          constructor(private readonly prices: Prices, readonly currency?: Currency) {}
          /** Quotes. @tool */
          quote(sku: string) { return this.prices.of(sku); }
        }`,
      "src/context.ts": `
        import "reflect-metadata";
        import { Shop } from "./shop";
        const [Needed] = Reflect.getMetadata("design:paramtypes", Shop);
        export default { shop: new Shop(new Needed()) };`,
    },
    { experimentalDecorators: true, emitDecoratorMetadata: true },
  );
  expect(
    app.cli("call", "quote", '{"sku":"tea"}', "--context", "src/context.ts")
      .output,
  ).toBe("3\n");
});
