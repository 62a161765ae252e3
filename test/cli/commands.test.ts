import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { basename, dirname } from "node:path";
import { describe, expect, test } from "vitest";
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

  test.each([
    [{ include: ["server"] }, "server/main.ts", "server"],
    [{}, "app/page.ts", "app"],
    [{}, "main.ts", "."],
  ])(
    "keeps to the sources of a project with no src (%#)",
    (tsconfig, file, folder) => {
      const p = project({ "tsconfig.json": tsconfig, [file]: "export {};" });
      p.cli("init");
      expect([p.exists(`${folder}/tools.ts`), p.exists("src")]).toEqual([
        false,
        false,
      ]);
      p.write(`${folder}/api.ts`, tool("a", ""));
      p.cli();
      expect(p.exists(`${folder}/generated/tools/index.ts`)).toBe(true);
    },
  );

  test.each([
    [
      "npm",
      {},
      {
        prebuild: "toolwright",
        predev: "toolwright",
        pretest: "toolwright",
        dev: "next dev",
      },
    ],
    [
      "modern Yarn",
      { "yarn.lock": "__metadata:\n  version: 8\n" },
      { dev: "toolwright && next dev", test: "toolwright && jest" },
    ],
  ])(
    "generates before dev and test under %s, however often it is run",
    (_, files, expected) => {
      const p = project({
        "package.json": { scripts: { dev: "next dev", test: "jest" } },
        ...files,
      });
      p.cli("init");
      p.cli("init");
      expect(JSON.parse(p.read("package.json")).scripts).toMatchObject(
        expected,
      );
    },
  );

  test("leaves the output out of Biome's files, once", () => {
    const config = (list) =>
      `{\n\t// Ours.\n\t"files": {\n\t\t"includes": [${list}]\n\t}\n}\n`;
    const p = project({ "biome.jsonc": config('"src/**"') });
    p.cli("init");
    p.cli("init");
    expect(p.read("biome.jsonc")).toBe(config(`"src/**", "!${OUT}"`));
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
    /plain +\| src\/tools\.ts:2 \| +\d+ \| +\d+ \| openai [^]*open is not strict for openai: `data` takes any JSON[^]*2 of 128/,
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

test("list shows each tool's guards", () => {
  const p = project({
    "src/tools.ts": `interface User { name: string; /** @hidden */ hash?: string; manager?: User }
      /** Saves. @tool @approval @context tenantId */
      export function save(tenantId: string, author: User, /** @hidden */ force = false): { users: User[] } { return { users: [] }; }
      /** Pings. @tool */
      export function ping() {}`,
  });
  expect(p.cli("list").stdout).toMatch(
    /save +\| required +\| tenantId +\| force, hash +\| users\[\]\.hash +\|\n\| ping +\| - +\| - /,
  );
  expect(JSON.parse(p.cli("list", "--json").stdout).tools[0].guards).toEqual({
    approval: true,
    context: ["tenantId"],
    hiddenArguments: ["force", "hash"],
    hiddenResults: ["users[].hash"],
  });
});

test("--cwd may be relative, and may stand before the command", () => {
  const p = project({ "src/tools.ts": tool("a", "") });
  const request = { jsonrpc: "2.0", id: 1, method: "tools/list" };
  const { stdout } = spawnSync(
    process.execPath,
    [BIN, "-C", basename(p.dir), "mcp"],
    {
      cwd: dirname(p.dir),
      input: `${JSON.stringify(request)}\n`,
      encoding: "utf8",
    },
  );
  expect(JSON.parse(stdout).result.tools[0].name).toBe("a");
});

test("call says when a tool can never finish", () => {
  const p = project({
    "src/tools.ts":
      "/** Waits. @tool */\nexport const wait = () => new Promise<void>(() => {});",
  });
  expect(p.cli("call", "wait")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/nothing will settle/),
  });
});

test("diff sees a string become bytes", () => {
  const p = project({ "src/tools.ts": tool("a", "data: string") });
  p.cli();
  p.write("src/tools.ts", tool("a", "data: Uint8Array"));
  expect(p.cli("diff", `${OUT}/catalog.json`)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/arguments\.data`: now base64/),
  });
});

test("a reader that hangs up causes no crash", async () => {
  const p = project({ "tools.json": [{ name: "a", description: "Does it." }] });
  const child = spawn(
    process.execPath,
    [BIN, "convert", "tools.json", "--to", "mcp"],
    { cwd: p.dir },
  );
  child.stdout.destroy();
  expect(await once(child, "exit")).toEqual([0, null]);
});
