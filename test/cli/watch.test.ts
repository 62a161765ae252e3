import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { OUT, project } from "../support/project.js";
import { tool } from "../support/tool-source.js";
import { until, watching } from "../support/watching.js";

test("--watch follows types, new and deleted files and the config, and survives errors", async () => {
  const p = project(
    {
      "lib/unit.ts": `export type Unit = "celsius";`,
      "src/tools.ts": `import type { Unit } from "../lib/unit.js";\n${tool("export function first(unit: Unit): void {}")}`,
    },
    { types: [] },
  );
  const run = watching(p.dir);
  const catalog = () => p.read(`${OUT}/catalog.json`);

  await until(() => expect(run.output).toMatch(/Watching/));
  p.write("lib/unit.ts", `export type Unit = "kelvin";`);
  await until(() => expect(catalog()).toContain("kelvin"));
  p.remove(`${OUT}/catalog.json`);
  await until(() => expect(catalog()).toContain("kelvin"));
  p.remove("lib");
  await until(() => expect(run.output).toMatch(/error/));
  p.write("lib/unit.ts", `export type Unit = "rankine";`);
  await until(() => expect(catalog()).toContain("rankine"));
  fs.cpSync(join(p.dir, "lib"), join(p.dir, "copy"), { recursive: true });
  p.remove("lib");
  fs.renameSync(join(p.dir, "copy"), join(p.dir, "lib"));
  await sleep(500);
  p.write("lib/unit.ts", `export type Unit = "delisle";`);
  await until(() => expect(catalog()).toContain("delisle"));
  p.write("src/.prettierrc", { semi: false });
  await until(() => expect(p.read(`${OUT}/index.ts`)).not.toMatch(/;$/m));
  const untouched = fs.statSync(join(p.dir, OUT, "index.ts")).ino;
  p.write("src/deep/er/more.ts", tool("export function second(): void {}"));
  await until(() => expect(catalog()).toContain("second"));
  p.write("src/deep/er/more.ts", tool("export function second(,,): void {}"));
  await until(() => expect(run.output).toMatch(/Syntax error/));
  p.remove("src/deep");
  await until(() => expect(catalog()).not.toContain("second"));
  p.write("toolwright.config.json", "{");
  await until(() => expect(run.output).toMatch(/not valid JSON/));
  p.write("toolwright.config.json", { providers: ["gemini"] });
  await until(() =>
    expect([
      p.exists(`${OUT}/gemini.ts`),
      p.exists(`${OUT}/openai.ts`),
    ]).toEqual([true, false]),
  );
  expect(fs.statSync(join(p.dir, OUT, "index.ts")).ino).toBe(untouched);
});

test("--watch sees packages and settings that are outside the project's folder", async () => {
  const base = (more) => ({
    compilerOptions: {
      module: "nodenext",
      lib: ["es2022"],
      types: [],
      ...more,
    },
  });
  const p = project({
    "base.json": base(),
    "other.ts": "export interface Row { mapped: 1 }",
    "node_modules/client/package.json": { types: "index.d.ts" },
    "node_modules/client/index.d.ts": `export * from "../.client/index.js";`,
    "node_modules/.client/index.d.ts": "export interface Row { first: 1 }",
    "node_modules/house-style/package.json": { main: "index.cjs" },
    "node_modules/house-style/index.cjs": "module.exports = { semi: true };",
    "app/package.json": { type: "module", prettier: "house-style" },
    "app/tsconfig.json": { extends: "../base.json", include: ["src"] },
    "app/src/main.ts": `import "plugin";`,
    "app/src/tools.ts": `import type { Row } from "client";\n${tool("export function t(row: Row): void {}")}`,
  });
  const run = watching(join(p.dir, "app"), "--verbose");
  const shows = (word) =>
    until(() => expect(p.read(`app/${OUT}/catalog.json`)).toContain(word));

  await until(() => expect(run.output).toMatch(/Watching/));
  expect(run.output).toMatch(
    /Opened .*client.index\.d\.ts: src.tools\.ts needs "client"/,
  );
  p.write(
    "node_modules/.client/index.d.ts",
    "export interface Row { regenerated: 1 }",
  );
  await shows("regenerated");
  p.write(
    "node_modules/plugin/index.d.ts",
    `export {};\ndeclare module "client" { interface Row { installed: 1 } }`,
  );
  p.write("node_modules/plugin/package.json", { types: "index.d.ts" });
  await shows("installed");
  p.write(
    "node_modules/house-style/index.cjs",
    "module.exports = { semi: false };",
  );
  await until(() =>
    expect(p.read(`app/${OUT}/index.ts`)).not.toMatch(/^import .*;$/m),
  );
  p.write("base.json", base({ paths: { client: ["./other.ts"] } }));
  await shows("mapped");
});

test.each(["SIGINT", "SIGTERM"])(
  "%s ends --watch while it writes, and the next run completes the output",
  async (signal) => {
    const p = project(
      { "src/tools.ts": tool("export function t(): void {}") },
      { types: [] },
    );
    fs.mkdirSync(join(p.dir, OUT), { recursive: true });
    const { child } = watching(p.dir);
    const writes = fs.watch(join(p.dir, OUT));
    onTestFinished(() => writes.close());
    writes.once("change", () => child.kill(signal));
    await until(() => expect(child.signalCode).toBe(signal));

    expect([p.cli().status, p.cli("check").status]).toEqual([0, 0]);
    const written = fs.readdirSync(join(p.dir, OUT), { recursive: true });
    expect(written.filter((name) => /\d$/.test(name))).toEqual([]);
  },
);
