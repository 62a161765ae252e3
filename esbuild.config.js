// Bundled because loading a few files starts far faster than loading a hundred.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { build } from "esbuild";

const outdir = process.argv[2] ?? "dist";

/** `import` would make Node scan all of ts-morph's text for the names of its exports. */
const requireTsMorph = {
  name: "require-ts-morph",
  setup(bundler) {
    bundler.onResolve({ filter: /^ts-morph$/ }, ({ path }) => ({
      path,
      namespace: "required",
    }));
    bundler.onLoad({ filter: /./, namespace: "required" }, () => ({
      contents: `import { createRequire } from "node:module";
        export const { Project, ts } = createRequire(import.meta.url)("ts-morph");`,
    }));
  },
};

function licenceComment(name) {
  const folder = join("node_modules", name);
  const file = readdirSync(folder).find((each) => each.startsWith("LICENSE"));
  return `/*! ${name}\n\n${readFileSync(join(folder, file), "utf8")}*/`;
}

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: {
    index: "src/index.ts",
    cli: "src/cli/bin.ts",
    "schema-worker": "src/read/validators/evaluate/worker.ts",
    "format-worker": "src/session/format-worker.ts",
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

// CommonJS, which Jest can require and an ES module can import.
await build({
  entryPoints: ["src/testing/index.ts"],
  outfile: join(outdir, "testing.cjs"),
  bundle: true,
  platform: "node",
  target: "node20",
});

// As dependencies, these would make npm install zod and Valibot in every project.
const CONVERTERS = {
  "zod-3-converter": ["zod-to-json-schema", "zod"],
  "valibot-converter": ["@valibot/to-json-schema"],
};
for (const [name, packages] of Object.entries(CONVERTERS))
  await build({
    entryPoints: [packages[0]],
    outfile: join(outdir, `${name}.cjs`),
    bundle: true,
    platform: "node",
    target: "node20",
    banner: { js: packages.map(licenceComment).join("\n") },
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
cpSync(join(all, "src/testing/index.d.ts"), join(outdir, "testing.d.cts"));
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
