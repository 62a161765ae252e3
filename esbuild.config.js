// Bundled because loading a few files starts far faster than loading a hundred.
import { rmSync } from "node:fs";
import { build } from "esbuild";

const outdir = process.argv[2] ?? "dist";

/** Importing a CommonJS package makes Node scan all its text for export names. */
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

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: {
    cli: "src/cli/main.ts",
    "format-worker": "src/cli/format-worker.ts",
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
