import { dirname, join } from "node:path";
import type { Options } from "prettier";
import type { Inputs } from "../inputs.js";
import { DiagnosticError } from "../model/diagnostic.js";

/** Prettier, as the emitter needs it. It may be running on another thread. */
export interface Formatter {
  /** The project's options for each path, without those that change nothing. */
  optionsFor(paths: string[]): Promise<Options[]>;
  format(code: string, options: Options, path: string): Promise<string>;
}

/** Options for other languages. */
const IRRELEVANT =
  /^(\$schema|parser|proseWrap|bracketSameLine|singleAttributePerLine|embedded|html|vue|jsx)/;

export const localFormatter: Formatter = {
  async optionsFor(paths) {
    const prettier = await import("prettier");
    const { options: known } = await prettier.getSupportInfo();
    const defaults = new Map(
      known.map((option) => [option.name, JSON.stringify(option.default)]),
    );
    await prettier.clearConfigCache();
    const resolve = async (path: string): Promise<Options> => {
      const options = Object.entries(
        (await prettier.resolveConfig(path, { editorconfig: true })) ?? {},
      );
      return Object.fromEntries(
        options.filter(
          ([name, value]) =>
            !IRRELEVANT.test(name) &&
            JSON.stringify(value) !== defaults.get(name),
        ),
      );
    };
    return Promise.all(paths.map(resolve));
  },

  async format(code, options, path) {
    const prettier = await import("prettier");
    // Babel's parser loads in a fraction of the time, but plugins hook into the usual one.
    const parser =
      path.endsWith(".ts") && !options.plugins ? "babel-ts" : undefined;
    return prettier.format(code, { ...options, parser, filepath: path });
  },
};

export function prettierFailed(error: unknown): never {
  throw new DiagnosticError({
    message: `Prettier failed with this project's settings: ${(error as Error).message}`,
    fix: "Run `prettier --check .` to see the same, and mend its config.",
  });
}

const DATA_FILES = [
  ".editorconfig",
  "package.json",
  "package.yaml",
  ...["", ".json", ".json5", ".yml", ".yaml", ".toml"].map(
    (end) => `.prettierrc${end}`,
  ),
];
const CODE_FILES = ["js", "mjs", "cjs", "ts", "mts", "cts"].flatMap((end) => [
  `.prettierrc.${end}`,
  `prettier.config.${end}`,
]);

/**
 * Logs every file that Prettier's settings for `out` could come from. Tells
 * whether they are computed by code, which may depend on yet other files.
 */
export function observeSettings(
  inputs: Inputs,
  out: string,
): { isComputed: boolean } {
  let isComputed = false;
  for (
    let folder = out, above = "";
    folder !== above;
    [above, folder] = [folder, dirname(folder)]
  ) {
    for (const name of CODE_FILES)
      if (inputs.text(join(folder, name)) !== undefined) isComputed = true;
    for (const name of DATA_FILES) {
      const text = inputs.text(join(folder, name));
      // In place of settings, a file may hold the name of a module that has them.
      const moduleName = name.startsWith(".prettierrc")
        ? /^[^{:=]+$/
        : /\bprettier"?:\s*["']?[@.a-z]/;
      if (text && moduleName.test(text)) isComputed = true;
    }
  }
  return { isComputed };
}
