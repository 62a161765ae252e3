import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { afterAll } from "vitest";
import { generate } from "../../src/generate.js";

export const ROOT = join(import.meta.dirname, "../..");
export const OUT = "src/generated/tools";
export const BIN = process.env.TOOLWRIGHT_BIN ?? join(ROOT, "dist/cli.js");

/** Every scratch project lies in here, below a link to our own packages. */
const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "toolwright-")));
fs.symlinkSync(
  join(ROOT, "node_modules"),
  join(home, "node_modules"),
  "junction",
);
afterAll(() => fs.rmSync(home, { recursive: true, force: true }));

let count = 0;

/** A scratch project. A file's content is text, or a value to write as JSON. */
export function project(files, compilerOptions = {}) {
  const dir = join(home, `project-${count++}`);
  const node = (...args) => {
    const env = { ...process.env, NO_COLOR: "1" };
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: dir,
      env,
      encoding: "utf8",
      maxBuffer: 1 << 28,
    });
    return { status, stdout, stderr, output: stdout + stderr };
  };
  const self = {
    dir,
    node,
    read: (file) => fs.readFileSync(join(dir, file), "utf8"),
    exists: (file) => fs.existsSync(join(dir, file)),
    remove: (file) => fs.rmSync(join(dir, file), { recursive: true }),
    write(file, content) {
      fs.mkdirSync(dirname(join(dir, file)), { recursive: true });
      const isRaw =
        typeof content === "string" || content instanceof Uint8Array;
      fs.writeFileSync(
        join(dir, file),
        isRaw ? content : JSON.stringify(content),
      );
    },
    /** Runs the built command line. */
    cli: (...args) => node(BIN, ...args),
    /** Generates in this process, without writing. */
    inspect: (flags = {}, steps = {}) =>
      generate({ cwd: dir, ...flags }, steps),
    /** Generates in this process and writes the files. Throws on an error. */
    async generate(...providers) {
      const generation = await self.inspect(
        providers.length ? { providers } : {},
      );
      if (generation.files.length === 0)
        throw new Error(JSON.stringify(generation.diagnostics, null, 2));
      for (const { path, text } of generation.files) {
        fs.mkdirSync(dirname(join(generation.out, path)), { recursive: true });
        fs.writeFileSync(join(generation.out, path), text);
      }
      return generation;
    },
    /** What the compiler has against the project: "" when it passes. */
    compile: (compiler = "typescript") =>
      node(join(ROOT, "node_modules", compiler, "bin/tsc"), "-p", ".").output,
    /** The output's index, with each named provider's module under its name. */
    async load(...providers) {
      const contents = [
        `export * from "./index.ts";`,
        ...providers.map((id) => `export * as "${id}" from "./${id}.ts";`),
      ].join("\n");
      const outfile = join(dir, `bundle-${count++}.mjs`);
      await build({
        stdin: { contents, resolveDir: join(dir, OUT) },
        bundle: true,
        format: "esm",
        platform: "neutral",
        packages: "external",
        outfile,
        logLevel: "silent",
      });
      return import(pathToFileURL(outfile).href);
    },
  };
  const options = {
    strict: true,
    target: "es2022",
    module: "nodenext",
    skipLibCheck: true,
    noEmit: true,
    types: ["node"],
    ...compilerOptions,
  };
  const all = {
    "package.json": { type: "module" },
    "tsconfig.json": { compilerOptions: options, include: ["src"] },
    ...files,
  };
  for (const [file, content] of Object.entries(all)) self.write(file, content);
  return self;
}
