import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { BIN, OUT, project } from "../support/project.js";
import { tool } from "../support/tool-source.js";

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
  const child = spawn(process.execPath, [BIN, "--watch", "--verbose"], {
    cwd: join(p.dir, "app"),
  });
  onTestFinished(
    async () => void (child.kill() && (await once(child, "exit"))),
  );
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => (output += text));
  const until = (check) => vi.waitFor(check, { timeout: 30_000 });
  const shows = (word) =>
    until(() => expect(p.read(`app/${OUT}/catalog.json`)).toContain(word));

  await until(() => expect(output).toMatch(/Watching/));
  expect(output).toMatch(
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
