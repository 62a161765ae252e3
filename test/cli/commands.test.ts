import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { BIN, OUT, project } from "../support/project.js";

const tool = (name, parameters) =>
  `/** Does it. @tool */\nexport function ${name}(${parameters}): void {}\n`;

describe("init", () => {
  test("makes an empty folder ready to generate and compile", () => {
    const p = project({});
    for (const file of ["package.json", "tsconfig.json"]) p.remove(file);
    expect([p.cli("init").status, p.cli().status, p.compile()]).toEqual([
      0,
      0,
      "",
    ]);
  });

  test("picks providers from the installed SDKs, and overwrites nothing", () => {
    const manifest = `{\r\n\t"scripts": {\r\n\t\t"tools": "mine"\r\n\t},\r\n\t"dependencies": { "ai": "7", "@google/genai": "3" }\r\n}\r\n`;
    const p = project({
      "package.json": manifest,
      "src/api.ts": tool("a", ""),
    });
    p.cli("init");
    const written = p.read("package.json");
    expect(JSON.parse(p.read("toolwright.config.json")).providers).toEqual([
      "gemini",
      "ai-sdk",
    ]);
    expect(written).toContain(
      `\t\t"tools": "mine",\r\n\t\t"tools:check": "toolwright check",\r\n\t\t"prebuild": "toolwright"\r\n`,
    );
    expect(p.exists("src/tools.ts")).toBe(false);

    p.write("toolwright.config.json", "{}");
    p.cli("init");
    expect([p.read("toolwright.config.json"), p.read("package.json")]).toEqual([
      "{}",
      written,
    ]);
  });
});

test("list and catalog show what the model sees, and write nothing", () => {
  const p = project({
    "src/tools.ts": tool("plain", "n: number") + tool("open", "data: unknown"),
  });
  expect(p.cli("list").stdout).toMatch(
    /plain +\| src\/tools\.ts:2 \| \d+ strict[^]*open is not strict for openai: `data` takes any JSON[^]*2 of 128/,
  );
  const { tools, providers } = JSON.parse(p.cli("list", "--json").stdout);
  expect(providers[0]).toMatchObject({
    provider: "openai",
    strictTools: 1,
    tokens: tools[0].providers.openai.tokens + tools[1].providers.openai.tokens,
  });
  expect(JSON.parse(p.cli("catalog", "bedrock").stdout)[0].toolSpec.name).toBe(
    "plain",
  );
  expect(p.exists(OUT)).toBe(false);
});

test("--watch follows types, new and deleted files and the config, and survives errors", async () => {
  const p = project(
    {
      "lib/unit.ts": `export type Unit = "celsius";`,
      "src/tools.ts": `import type { Unit } from "../lib/unit.js";\n${tool("first", "unit: Unit")}`,
    },
    { types: [] },
  );
  const child = spawn(process.execPath, [BIN, "--watch"], { cwd: p.dir });
  onTestFinished(
    async () => void (child.kill() && (await once(child, "exit"))),
  );
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => (output += text));
  const until = (check) => vi.waitFor(check, { timeout: 30_000 });
  const catalog = () => p.read(`${OUT}/catalog.json`);

  await until(() => expect(output).toMatch(/Watching/));
  const untouched = fs.statSync(join(p.dir, OUT, "index.ts")).ino;
  p.write("lib/unit.ts", `export type Unit = "kelvin";`);
  await until(() => expect(catalog()).toContain("kelvin"));
  p.write("src/deep/er/more.ts", tool("second", ""));
  await until(() => expect(catalog()).toContain("second"));
  p.write("src/deep/er/more.ts", tool("second", ",,"));
  await until(() => expect(output).toMatch(/Syntax error/));
  p.remove("src/deep");
  await until(() => expect(catalog()).not.toContain("second"));
  p.write("toolwright.config.json", "{");
  await until(() => expect(output).toMatch(/not valid JSON/));
  p.write("toolwright.config.json", { providers: ["gemini"] });
  await until(() =>
    expect([
      p.exists(`${OUT}/gemini.ts`),
      p.exists(`${OUT}/openai.ts`),
    ]).toEqual([true, false]),
  );
  expect(fs.statSync(join(p.dir, OUT, "index.ts")).ino).toBe(untouched);
});
