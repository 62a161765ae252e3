import { execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT } from "../support/project.js";

// Apart from the other scratch projects, which can reach our dev dependencies.
const app = fs.realpathSync(
  fs.mkdtempSync(join(tmpdir(), "toolwright-packed-")),
);
afterAll(() => fs.rmSync(app, { recursive: true, force: true }));

const { scripts: _, ...manifest } = JSON.parse(
  fs.readFileSync(join(ROOT, "package.json"), "utf8"),
);

function write(file, content) {
  fs.mkdirSync(dirname(join(app, file)), { recursive: true });
  fs.writeFileSync(
    join(app, file),
    typeof content === "string" ? content : JSON.stringify(content),
  );
}

function node(...args) {
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: app,
    encoding: "utf8",
    timeout: 100_000,
  });
  return stdout + stderr;
}

beforeAll(() => {
  // Packed from a copy without scripts, since `prepare` would build under the other tests' feet.
  write("copy/package.json", manifest);
  for (const folder of ["dist", "templates", "toolwright.schema.json"])
    fs.cpSync(join(ROOT, folder), join(app, "copy", folder), {
      recursive: true,
    });
  const [{ files }] = JSON.parse(
    execSync("npm pack --dry-run --json", {
      cwd: join(app, "copy"),
      encoding: "utf8",
    }),
  );
  for (const { path } of files)
    fs.cpSync(
      join(app, "copy", path),
      join(app, "node_modules/toolwright", path),
    );
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(app, "node_modules", name);
    fs.mkdirSync(dirname(link), { recursive: true });
    fs.symlinkSync(
      fs.realpathSync(join(ROOT, "node_modules", name)),
      link,
      "junction",
    );
  }
  write("package.json", { type: "module" });
  write(".prettierrc", { semi: false });
  write("tsconfig.json", {
    compilerOptions: {
      strict: true,
      module: "nodenext",
      target: "es2022",
      types: [],
      rootDir: "src",
      outDir: "built",
    },
    include: ["src"],
  });
  write(
    "src/tools.ts",
    "/** Adds. @tool */\nexport function add(a: number, b: number): number { return a + b; }",
  );
}, 120_000);

test("the packed package's command runs", () => {
  expect(
    node(join("node_modules/toolwright", manifest.bin.toolwright)),
  ).toMatch(/^1 tool in .* changed\.\n$/);
});

test("its entry points compile with no other types, and run", () => {
  write(
    "src/main.ts",
    `import { generate, Session, type SessionResult, type WatchList } from "toolwright";
import { scriptedClient } from "toolwright/testing";
const session = new Session({ providers: ["mcp"], out: "other" });
const result: SessionResult = await session.generate();
const { files }: WatchList = session.watchList();
await session.close();
console.log(
  result.tools,
  files.some((file) => file.endsWith("tools.ts")),
  (await generate()).files.some(({ path }) => path === "index.ts"),
  scriptedClient("openai", []).requests,
);`,
  );
  expect(node(join(ROOT, "node_modules/typescript-5/bin/tsc"))).toBe("");
  expect(node("built/main.js")).toBe("1 true true []\n");
});
