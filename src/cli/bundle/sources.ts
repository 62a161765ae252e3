// A bundle runs from one temporary file. These plugins make each of the user's
// modules behave as if it ran from where it stands.
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { up as nearestPackage } from "empathic/package";
import type { ImportKind, Plugin } from "esbuild";
import { parseTsconfig } from "get-tsconfig";

const INSTALLED_SCRIPT = /[\\/]node_modules[\\/].*\.(?:[cm]?js|node)$/;
const PROBE = Symbol("probe");

/** Leaves installed packages to Node, each found from the file that imports it. */
export function installedPackages(): Plugin {
  return {
    name: "installed-packages",
    setup(build) {
      build.onResolve({ filter: /^[^.]/ }, async (request) => {
        const { path, importer, resolveDir, namespace, pluginData } = request;
        if (pluginData === PROBE) return undefined;
        if (namespace === "required") return { path, external: true };
        const kinds: ImportKind[] =
          request.kind !== "dynamic-import" && isCommonJs(importer)
            ? ["require-call", "import-statement"]
            : [request.kind];
        for (const kind of kinds) {
          const options = { kind, importer, resolveDir, pluginData: PROBE };
          const found = await build.resolve(path, options);
          if (found.errors.length > 0) continue;
          if (!INSTALLED_SCRIPT.test(found.path)) return undefined;
          return kind === "require-call"
            ? { path: found.path, namespace: "required" }
            : { path: pathToFileURL(found.path).href, external: true };
        }
        return undefined;
      });
      build.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
        contents: `module.exports = require(${JSON.stringify(path)});`,
      }));
    },
  };
}

function isCommonJs(file: string): boolean {
  if (/\.[cm][jt]s$/.test(file)) return /\.c[jt]s$/.test(file);
  const manifest = nearestPackage({ cwd: dirname(file) });
  if (!manifest) return true;
  const text = readFileSync(manifest, "utf8").replace(/^\uFEFF/, "");
  return JSON.parse(text).type !== "module";
}

/** Next.js supplies this marker itself, and its package throws anywhere else. */
export function serverOnly(): Plugin {
  return {
    name: "server-only",
    setup(build) {
      build.onResolve({ filter: /^server-only$/ }, ({ path }) => ({
        path,
        namespace: "empty",
      }));
      build.onLoad({ filter: /./, namespace: "empty" }, () => ({
        contents: "",
      }));
    },
  };
}

/** esbuild cannot write decorator metadata, so the compiler takes the files that need it. */
function metadataWriter(
  tsconfig: string,
): (path: string, source: string) => Promise<string> {
  const { emitDecoratorMetadata, useDefineForClassFields = false } =
    parseTsconfig(tsconfig).compilerOptions ?? {};
  return async (path, source) => {
    if (
      !emitDecoratorMetadata ||
      !/tsx?$/.test(path) ||
      !/(^|[\s(])@\w/.test(source)
    )
      return source;
    const { withDecoratorMetadata } =
      await import("../../read/program/transpile.js");
    return withDecoratorMetadata(path, source, {
      isCommonJs: isCommonJs(path),
      definesFields: useDefineForClassFields,
    });
  };
}

/** Gives each file its own `import.meta`, `__dirname` and `require.resolve`, and any decorator metadata. */
export function ownLocations(projectFile: string): Plugin {
  const addMetadata = metadataWriter(projectFile);
  return {
    name: "own-locations",
    setup(build) {
      build.initialOptions.define = {
        "import.meta": "__here",
        __dirname: "__here.dirname",
        __filename: "__here.filename",
        "require.resolve": "__here.require.resolve",
        // For `require.main === module`, in a file that also has exports.
        module: "__module",
      };
      build.initialOptions.banner = {
        js: `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(${JSON.stringify(projectFile)}), __module = {};`,
      };
      build.onLoad({ filter: /\.[cm]?[jt]sx?$/ }, async ({ path }) => {
        const source = await addMetadata(path, await readFile(path, "utf8"));
        if (
          !/import\.meta|__dirname|__filename|require\.resolve/.test(source)
        ) {
          return { contents: source, loader: "default" };
        }
        const url = pathToFileURL(path).href;
        const place = { url, filename: path, dirname: dirname(path) };
        const here = `var __here = { ...${JSON.stringify(place)}, require: __createRequire(${JSON.stringify(path)}), resolve: (id) => new URL(id.startsWith(".") ? id : __here.require.resolve(id), __here.url).href };`;
        // On the first line, so that line numbers in stack traces hold.
        const contents = here + source.replace(/^\uFEFF?#!.*/, "");
        return { contents, loader: "default" };
      });
    },
  };
}
