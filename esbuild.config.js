// Bundled because loading a few files starts far faster than loading a hundred.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { build } from "esbuild";

const outdir = process.argv[2] ?? "dist";

const { ts } = createRequire(import.meta.url)("ts-morph");

/**
 * Importing a CommonJS package makes Node scan all its text for export names.
 * Every member of `ts` sits behind two getters, in an object too large for V8 to
 * read quickly, so each function gets a constant and each flag its number.
 */
const requireTsMorph = {
  name: "require-ts-morph",
  setup(bundler) {
    bundler.onResolve({ filter: /^ts-morph$/ }, ({ path }) => ({
      path,
      namespace: "required",
    }));
    bundler.onLoad({ filter: /./, namespace: "required" }, () => ({
      contents: `import { createRequire } from "node:module";
        const loaded = createRequire(import.meta.url)("ts-morph");
        export const { Project } = loaded;
        export const ts = { ...loaded.ts };`,
    }));
    bundler.onLoad({ filter: /[\\/]src[\\/]read[\\/]/ }, ({ path }) => {
      const used = new Set();
      const code = readFileSync(path, "utf8")
        .replace(
          /\bts\.([A-Z]\w+)\.(\w+)/g,
          (_, group, flag) => ts[group][flag],
        )
        .replace(
          /\bts\.(?=([a-z]\w+)\()/g,
          (_, name) => (used.add(name), "ts_"),
        );
      const constants = Array.from(
        used,
        (name) => `const ts_${name} = ts.${name};`,
      );
      return { contents: `${constants.join("")}${code}`, loader: "ts" };
    });
  },
};

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: {
    cli: "src/cli/main.ts",
    "format-worker": "src/cli/build/format-worker.ts",
    index: "src/index.ts",
  },
  outdir,
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  target: "node20",
  format: "esm",
  plugins: [requireTsMorph],
});

// The package's types: the entry point's declarations, and those that they import.
const all = mkdtempSync(join(tmpdir(), "toolwright-types-"));
const flags =
  "--noEmit false --declaration --emitDeclarationOnly --noCheck --outDir".split(
    " ",
  );
execFileSync(
  process.execPath,
  ["node_modules/typescript/bin/tsc", ...flags, all],
  { stdio: "inherit" },
);
const needed = new Set(["index.d.ts"]);
for (const file of needed) {
  const path = join(all, "src", file);
  cpSync(path, join(outdir, "types", file));
  for (const [, stem] of readFileSync(path, "utf8").matchAll(
    /"(\.[^"]*)\.js"/g,
  ))
    needed.add(join(dirname(file), `${stem}.d.ts`));
}
rmSync(all, { recursive: true });
