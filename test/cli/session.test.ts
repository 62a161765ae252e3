import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { Session } from "../../src/index.js";
import { toPosix } from "../../src/support/tracked-fs.js";
import { tool } from "../support/tool-source.js";
import { OUT, project } from "../support/project.js";

const takes = (name, type, from) =>
  `import type { ${type} } from "${from}";\n${tool(`export function ${name}(a: ${type}): void {}`)}`;
const ADDS_GIFT = `export {};\ndeclare module "kit" { interface Order { gift: boolean } }`;

const shop = () =>
  project(
    {
      "node_modules/kit/package.json": { types: "index.d.ts" },
      "node_modules/kit/index.d.ts": "export interface Order { sku: string }",
      "node_modules/plugin/package.json": { types: "index.d.ts" },
      "node_modules/plugin/index.d.ts": ADDS_GIFT,
      "node_modules/early/package.json": { types: "index.d.ts" },
      "node_modules/early/index.d.ts": ADDS_GIFT.replace("gift", "early"),
      "src/unit.ts": `export type Unit = "celsius";`,
      "src/convert.ts": takes("convert", "Unit", "./unit.js"),
      "src/order.ts": takes("order", "Order", "kit"),
      "src/main.ts": `import "early";`,
      "src/page.ts": "export const page = 1;",
      "src/view.ts": "export const view = 1;",
    },
    { types: [], lib: ["es2022"], paths: { "@/*": ["./src/*"] } },
  );

/** A session whose `run` also tells what was read: "" if no checker was made. */
function open(p) {
  const details = [];
  const session = new Session({
    cwd: p.dir,
    onDetail: (line) => details.push(line),
  });
  onTestFinished(() => session.close());
  const run = async (command = "generate") => ({
    ...(await session[command]()),
    read: details.splice(0).join("\n"),
  });
  return { session, run };
}

function change(p, files) {
  for (const [file, text] of Object.entries(files))
    if (text === null) p.remove(file);
    else p.write(file, text);
}

describe("the record of an earlier process", () => {
  test.each([
    ["an edit", { "src/page.ts": "export const page = 2;" }],
    [
      "an import of another source",
      { "src/page.ts": `import "./view.js";\nimport "@/unit.js";` },
    ],
    [
      "an import of a package that is there anyway",
      { "src/page.ts": `import "kit";` },
    ],
    [
      "an import that moves",
      { "src/main.ts": "export {};", "src/page.ts": `import "early";` },
    ],
    [
      "a new file in a new folder",
      { "src/a/b.ts": "export {};", "src/page.ts": `import "./a/b.js";` },
    ],
    ["a deleted file", { "src/view.ts": null }],
  ])("outlasts %s", async (_, files) => {
    const p = shop();
    await open(p).run();
    change(p, files);
    for (const command of ["check", "generate"])
      expect(await open(p).run(command)).toMatchObject({
        tools: 2,
        changed: [],
        read: "",
      });
  });

  test.each([
    ["a type", { "src/unit.ts": `export type Unit = "gift";` }],
    ["a new tool", { "src/page.ts": tool("export function gift() {}") }],
    [
      "a tool in a new folder",
      { "src/a/b/c.ts": tool("export function gift() {}") },
    ],
    ["a new augmentation", { "src/page.ts": ADDS_GIFT }],
    ["an augmentation in a new file", { "src/a/b.ts": ADDS_GIFT }],
    [
      "an import that brings an augmentation",
      { "src/page.ts": `import "plugin";` },
    ],
    ["a new file with such an import", { "src/new.ts": `import "plugin";` }],
    [
      "a reference that brings one",
      { "src/page.ts": `/// <reference types="plugin" />\nexport {};` },
    ],
    ["the loss of such an import", { "src/main.ts": "export {};" }],
    ["the loss of the file that had it", { "src/main.ts": null }],
    [
      "a new ambient module",
      {
        "src/kit.d.ts": `declare module "kit" { interface Order { gift: 1 } }`,
      },
    ],
    ["a package's new version", { "node_modules/early/index.d.ts": ADDS_GIFT }],
  ])("gives way to %s", async (_, files) => {
    const p = shop();
    await open(p).run();
    const before = p.read(`${OUT}/catalog.json`);
    change(p, files);
    expect((await open(p).run()).diagnostics).toEqual([]);
    expect(p.read(`${OUT}/catalog.json`)).not.toBe(before);
  });

  test("gives way to a new global", async () => {
    const p = shop();
    change(p, {
      "src/unit.ts": `export type Unit = keyof Math & \`gift\${string}\` | "c";`,
    });
    await open(p).run();
    change(p, {
      "src/page.ts":
        "export {};\ndeclare global { interface Math { gift: 1 } }",
    });
    await open(p).run();
    expect(p.read(`${OUT}/catalog.json`)).toContain("gift");
  });

  test("is kept by a check that passes", async () => {
    const p = shop();
    await p.generate();
    expect((await open(p).run("check")).read).toMatch(/Opened/);
    expect((await open(p).run("check")).read).toBe("");
  });
});

describe("a session", () => {
  test("reads again only the tools that an edit touches", async () => {
    const p = shop();
    // Its warning must not make the other tools' files be read again.
    change(p, {
      "src/warns.ts": tool(
        "export function warns(a: { f?: () => void; n: 1 }) {}",
      ),
    });
    const { run } = open(p);
    expect((await run()).read).toMatch(/tools in 3 files/);
    for (const [files, read] of [
      [{ "src/page.ts": "export const page = 2;" }, /^$/],
      [{ "src/unit.ts": `export type Unit = "kelvin";` }, /tools in 1 file/],
      [{ "src/unit.ts": `export type Unit = ;` }, /tools in 1 file/],
      [
        { "src/unit.ts": `export type { Order as Unit } from "kit";` },
        /tools in 1 file/,
      ],
      [
        { "node_modules/kit/index.d.ts": "export interface Order { id: 1 }" },
        /tools in 3 files/,
      ],
      [{ "src/page.ts": `import "plugin";` }, /tools in 3 files/],
    ]) {
      change(p, files);
      const [again, fresh] = [await run(), await p.inspect()];
      expect(again.read).toMatch(read);
      expect(again.diagnostics).toEqual(fresh.diagnostics);
      for (const { path, text } of fresh.files)
        expect(p.read(`${OUT}/${path}`)).toBe(text);
    }
  });

  test("reads again only the tools whose schema a rule belongs to", async () => {
    const p = shop();
    const withSchema = (name, max) =>
      `import { z } from "zod";\nimport { limit } from "./limit.js";\nexport const Input = z.object({ n: z.number().max(${max}) });\n${tool(`export function ${name}(a: z.infer<typeof Input>): void {}`)}`;
    change(p, {
      "src/base.ts": "export const base = 111;",
      "src/limit.ts": `import { base } from "./base.js";\nexport const limit: number = base;`,
      "src/a.ts": withSchema("a", "limit"),
      "src/b.ts": withSchema("b", 222),
    });
    const { run } = open(p);
    await run();
    for (const [files, expected] of [
      [{ "src/base.ts": "export const base = 333;" }, /333.*222/s],
      [{ "src/b.ts": withSchema("b", 444) }, /333.*444/s],
    ]) {
      change(p, files);
      expect((await run()).read).toMatch(/tools in 1 file/);
      expect(p.read(`${OUT}/catalog.json`)).toMatch(expected);
    }
    change(p, { "src/base.ts": "export const base = 555;" });
    await open(p).run();
    expect(p.read(`${OUT}/catalog.json`)).toMatch(/555.*444/s);
  });

  test("says what to watch, also after an error, and recovers", async () => {
    const p = shop();
    const at = (path) => toPosix(join(p.dir, path));
    fs.renameSync(at("node_modules/kit"), at("kit"));
    const { session, run } = open(p);
    expect((await run()).diagnostics).toMatchObject([{ severity: "error" }]);
    expect(session.watchList().missing).toContain(at("node_modules/kit"));
    expect(session.hasChanges()).toBe(false);

    fs.renameSync(at("kit"), at("node_modules/kit"));
    expect(session.hasChanges()).toBe(true);
    const [first, second] = await Promise.all([
      session.generate(),
      session.generate(),
    ]);
    expect(first.changed).toContainEqual({
      path: "index.ts",
      state: "missing",
    });
    expect(second).toMatchObject({ tools: 2, changed: [] });
    expect(session.watchList()).toMatchObject({
      files: expect.arrayContaining(
        ["src/page.ts", "node_modules/kit/index.d.ts", "tsconfig.json"].map(at),
      ),
      directories: expect.arrayContaining([at("src")]),
    });
  });

  test("gives a broken config as a diagnostic", async () => {
    const p = project({ "toolwright.config.json": "{" });
    expect((await open(p).run()).diagnostics[0].message).toMatch(
      /not valid JSON/,
    );
  });
});
