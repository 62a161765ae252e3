// Bundled because loading a few files starts far faster than loading a hundred.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";

const outdir = process.argv[2] ?? "dist";

const { ts } = createRequire(import.meta.url)("ts-morph");

const OWN_REQUIRE = `import { createRequire } from "node:module";
  const require = createRequire(import.meta.url);`;

/**
 * Importing a CommonJS package makes Node scan all its text for export names.
 * Every member of `ts` sits behind two getters, in an object too large for V8 to
 * read quickly, so each function gets a constant and each flag its number.
 */
const requireTsMorph = {
  name: "require-ts-morph",
  setup(bundler) {
    bundler.onResolve({ filter: /^ts-morph$/ }, ({ path, namespace }) =>
      namespace === "required"
        ? { path, external: true }
        : { path, namespace: "required" },
    );
    bundler.onLoad({ filter: /./, namespace: "required" }, () => ({
      contents: `${bundler.initialOptions.format === "esm" ? OWN_REQUIRE : ""}
        const loaded = require("ts-morph");
        export const { Project } = loaded;
        export const ts = { ...loaded.ts };
        if (ts.versionMajorMinor !== "${ts.versionMajorMinor}")
          throw new Error("Toolwright needs the ts-morph that holds TypeScript ${ts.versionMajorMinor}, not " + ts.version);`,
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
const common = {
  outdir,
  bundle: true,
  packages: "external",
  platform: "node",
  target: "node20",
  format: "esm",
  plugins: [requireTsMorph],
};

await build({ ...common, entryPoints: ["src/index.ts"], splitting: true });
await build({ ...common, entryPoints: ["src/cli/build/format-worker.ts"] });

// The command line is CommonJS, which alone can run from cached bytecode in Node 20.
const { metafile } = await build({
  ...common,
  entryPoints: ["src/cli/main.ts"],
  entryNames: "[name]-[hash]",
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  external: ["*/import-module.js"],
  supported: { "dynamic-import": false },
  define: {
    "import.meta.dirname": "__dirname",
    "import.meta.filename": "__filename",
  },
  metafile: true,
});
await build({
  ...common,
  entryPoints: { cli: "src/cli/launch/index.ts" },
  define: {
    BUNDLE: JSON.stringify(basename(Object.keys(metafile.outputs)[0])),
  },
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
