import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readBothWays } from "../support/both-ways.js";
import { OUT, project, ROOT } from "../support/project.js";
import { tool } from "../support/tool-source.js";

const OPTIONS = {
  strict: true,
  module: "nodenext",
  target: "es2022",
  lib: ["es2022"],
  types: [],
  skipLibCheck: true,
};
const BUILD = {
  ...OPTIONS,
  declaration: true,
  removeComments: true,
  rootDir: "src",
  outDir: "dist",
};
const CALLER = "/** @context */\nexport interface Caller { tenant: string }";
const STRIPPED = "export interface Caller { tenant: string }";
const ADD = tool(
  "export function add(a: number, b: number): number { return a + b; }",
);

/** An app, and a package that is linked into it. `files` starting with `~/` are the package's. */
function workspace(files, manifest = {}) {
  const all = {
    "~/package.json": {
      name: "@shop/common",
      type: "module",
      exports: "./dist/index.js",
      ...manifest,
    },
    "~/tsconfig.json": { compilerOptions: BUILD, include: ["src"] },
    "src/main.ts": "export {};",
    ...files,
  };
  const p = project(
    Object.fromEntries(
      Object.entries(all).map(([file, content]) => [
        file.replace("~", "common"),
        content,
      ]),
    ),
    OPTIONS,
  );
  fs.mkdirSync(join(p.dir, "node_modules/@shop"), { recursive: true });
  fs.symlinkSync(
    join(p.dir, "common"),
    join(p.dir, "node_modules/@shop/common"),
    "junction",
  );
  return p;
}

describe("a linked package", () => {
  const USES = {
    "src/tools.ts": `import type { Caller } from "@shop/common";\n${tool("export function t(who: Caller, q: string) {}")}`,
  };

  test.each([
    [
      "that is built",
      { "~/src/index.ts": CALLER, "~/dist/index.d.ts": STRIPPED },
    ],
    ["that was never built", { "~/src/index.ts": CALLER }],
    [
      "that is built without declarations",
      { "~/src/index.ts": CALLER, "~/dist/index.js": "export {};" },
    ],
    [
      "with a build tsconfig and no rootDir, as Nest makes",
      {
        "~/tsconfig.json": {
          compilerOptions: { ...BUILD, rootDir: undefined },
        },
        "~/tsconfig.build.json": {
          extends: "./tsconfig.json",
          exclude: ["test", "dist"],
        },
        "~/test/app.spec.ts": "export {};",
        "~/src/index.ts": CALLER,
        "~/dist/index.d.ts": STRIPPED,
      },
    ],
    [
      "with paths and globals of its own",
      {
        "~/tsconfig.json": {
          compilerOptions: { ...BUILD, paths: { "@/*": ["./src/*"] } },
          include: ["src"],
        },
        "~/src/index.ts": `export type { Caller } from "@/caller.js";`,
        "~/src/caller.ts": "export type Caller = GlobalCaller;",
        "~/src/globals.d.ts":
          "/** @context */\ninterface GlobalCaller { tenant: string }",
      },
    ],
    [
      "with a declaration map",
      {
        "~/src/main.ts": CALLER,
        "~/dist/index.d.ts": STRIPPED,
        "~/dist/index.d.ts.map": { sources: ["../src/main.ts"] },
      },
    ],
  ])("is read from its sources: one %s", async (_, files) => {
    const { tools, diagnostics } = await readBothWays(
      workspace({ ...USES, ...files }),
    );
    expect(diagnostics).toEqual([]);
    expect(tools[0].parameters[0]).toMatchObject({ from: "context" });
  });

  test("that strips its comments and has no sources is an error, but only where a tool depends on it", async () => {
    const p = workspace({ ...USES, "~/dist/index.d.ts": STRIPPED });
    expect((await p.inspect()).diagnostics).toMatchObject([
      {
        severity: "error",
        message: expect.stringMatching(/index\.d\.ts.*removeComments/),
      },
    ]);
    p.write(
      "src/tools.ts",
      `import type { Caller } from "@shop/common";\n${ADD}`,
    );
    expect((await p.inspect()).diagnostics).toEqual([]);
  });

  test("with a broken tsconfig is an error, but only where a tool depends on it", async () => {
    const p = workspace({
      ...USES,
      "~/dist/index.d.ts": STRIPPED,
      "~/tsconfig.json": { extends: "./gone.json" },
    });
    expect((await p.inspect()).diagnostics[0].message).toMatch(/gone\.json/);
    p.write(
      "src/tools.ts",
      `import type { Caller } from "@shop/common";\n${ADD}`,
    );
    expect((await p.inspect()).diagnostics).toEqual([]);
  });
});

describe("a tool in another package", () => {
  const TOOLS = {
    "toolwright.config.json": { include: ["src", "common/src"] },
    "~/src/maths/add.ts": ADD,
  };

  test("is imported by the package's name, and runs once both are built", async () => {
    const p = workspace({
      ...TOOLS,
      "~/src/index.ts": `export { add as plus } from "./maths/add.js";`,
      "tsconfig.json": { compilerOptions: BUILD, include: ["src"] },
      "src/main.ts": `import { dispatch } from "./generated/tools/index.js";\nexport const result = await dispatch({ id: "1", name: "add", arguments: { a: 40, b: 2 } });`,
    });
    await readBothWays(p);
    await p.generate("openai");
    expect(
      p.node(join(ROOT, "node_modules/typescript/bin/tsc"), "-p", "common")
        .output,
    ).toBe("");
    expect(p.compile()).toBe("");
    expect(
      p.node(
        "-e",
        `import("./dist/main.js").then((m) => console.log(m.result.value))`,
      ).output,
    ).toBe("42\n");
  });

  test.each([
    [
      "a namespace",
      `export * as maths from "./maths/add.js";`,
      undefined,
      /"@shop\/common".*\.maths\.add/s,
    ],
    [
      "a subpath",
      "export {};",
      { ".": "./dist/index.js", "./sum": "./dist/maths/add.js" },
      /"@shop\/common\/sum"/,
    ],
    [
      "a pattern",
      "export {};",
      { "./*": "./dist/*.js" },
      /"@shop\/common\/maths\/add"/,
    ],
  ])("is found behind %s", async (_, index, exports, expected) => {
    const p = workspace(
      { ...TOOLS, "~/src/index.ts": index },
      exports && { exports },
    );
    await p.generate("openai");
    expect(p.read(`${OUT}/tools.ts`)).toMatch(expected);
  });

  test.each([
    "export {};",
    `export type { add } from "./maths/add.js";`,
    "export function add() {}",
  ])("is an error if the package has only: %s", async (index) => {
    const p = workspace({ ...TOOLS, "~/src/index.ts": index });
    expect((await p.inspect()).diagnostics).toMatchObject([
      {
        message: expect.stringContaining("does not export `add`"),
        fix: expect.stringContaining(`export { add } from "./maths/add.js";`),
        at: { file: expect.stringMatching(/add\.ts$/) },
      },
    ]);
  });

  test("is an error if the package is not installed", async () => {
    const p = workspace({
      ...TOOLS,
      "~/src/index.ts": `export * from "./maths/add.js";`,
    });
    fs.unlinkSync(join(p.dir, "node_modules/@shop/common"));
    expect((await p.inspect()).diagnostics[0].fix).toMatch(
      /Add @shop\/common to the dependencies/,
    );
  });
});

describe("the output's imports", () => {
  test.each([
    ["no relative import", "", `"./tools"`],
    [
      "imports without extensions",
      `import "./setup";\nvoid import("./setup.js");`,
      `"./tools"`,
    ],
    ["imports with extensions", `import "./setup.js";`, `"./tools.js"`],
  ])("follow a CommonJS project with %s", async (_, head, expected) => {
    const p = project(
      {
        "package.json": {},
        "src/setup.ts": "export {};",
        "src/tools.ts": `${head}\n${ADD}`,
      },
      OPTIONS,
    );
    await p.generate("openai");
    expect(p.read(`${OUT}/index.ts`)).toContain(expected);
    expect(p.compile()).toBe("");
  });

  test("cannot name a folder with # from an ES module", async () => {
    const p = project({ "src/c#/tools.ts": ADD }, OPTIONS);
    expect((await p.inspect()).diagnostics).toMatchObject([
      { message: expect.stringContaining('"#"'), at: {} },
    ]);
    p.write("package.json", {});
    expect((await p.inspect()).diagnostics).toEqual([]);
  });
});

test("a file that is not UTF-8 is an error only where a tool depends on it", async () => {
  const p = project(
    {
      "src/shop.ts": Buffer.from(`export type Shop = "café";`, "latin1"),
      "src/tools.ts": ADD,
    },
    OPTIONS,
  );
  expect((await p.inspect()).diagnostics).toEqual([]);
  p.write(
    "src/tools.ts",
    tool(`export function t(shop: import("./shop.js").Shop) {}`),
  );
  expect((await p.inspect()).diagnostics[0].message).toMatch(
    /shop\.ts is not UTF-8/,
  );
});
