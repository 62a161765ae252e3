import type { Options } from "prettier";
import { DiagnosticError } from "../../model/diagnostic.js";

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
