import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import type { Plugin } from "esbuild";
import { createPathsMatcher, parseTsconfig } from "get-tsconfig";
import { isProviderId, type ProviderId } from "../../providers/index.js";
import type { Output } from "./output-in-memory.js";

const RELATIVE_IMPORT = /^((?:import|export|\})[^"'\n]* from )(["'])(\..*)\2/gm;

/** Serves the output folder from memory, whatever the disk holds. */
export function generatedFiles(
  { files, out, tsconfig }: Output,
  generateFor: (id: ProviderId) => Promise<Output>,
): Plugin {
  const texts = new Map(files.map(({ path, text }) => [join(out, path), text]));
  const config = parseTsconfig(tsconfig);
  const matchAlias = createPathsMatcher({ path: tsconfig, config });

  async function find(target: string): Promise<string | undefined> {
    const stem = resolve(target).replace(/\.[jt]s$/, "");
    const id = basename(stem);
    // A tool may itself hold a conversation, through another provider's file.
    if (dirname(stem) === out && isProviderId(id) && !texts.has(`${stem}.ts`)) {
      const more = await generateFor(id);
      for (const { path, text } of more.files) {
        if (!texts.has(join(out, path))) texts.set(join(out, path), text);
      }
    }
    return [`${stem}.ts`, join(stem, "index.ts")].find((f) => texts.has(f));
  }

  return {
    name: "generated-files",
    setup(build) {
      build.onResolve({ filter: /./ }, async ({ path, resolveDir }) => {
        const isPath = path.startsWith(".") || isAbsolute(path);
        const targets = isPath
          ? [resolve(resolveDir, path)]
          : matchAlias?.(path);
        for (const target of targets ?? []) {
          const file = await find(target);
          if (file) return { path: file };
        }
        return undefined;
      });
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        // esbuild resolves nothing from a folder that is not on disk.
        const contents = texts
          .get(path)
          ?.replace(RELATIVE_IMPORT, (_, start, _quote, specifier) => {
            return start + JSON.stringify(resolve(dirname(path), specifier));
          });
        if (contents === undefined) return undefined;
        return { contents, loader: "ts", resolveDir: dirname(tsconfig) };
      });
    },
  };
}
