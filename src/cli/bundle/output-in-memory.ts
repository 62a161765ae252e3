import { dirname, join } from "node:path";
import { loadConfig, type ProjectFlags } from "../../config.js";
import type { Formatter } from "../../emit/prettier.js";
import { templatePath } from "../../emit/templates.js";
import type { Generation } from "../../generate.js";
import { digest, Inputs, type Observation } from "../../inputs.js";
import { hasErrors } from "../../model/diagnostic.js";
import { readJsonCache, writeCache } from "../build/cache.js";
import { preloadCompiler } from "../build/compiler-cache.js";

export type Output = Pick<
  Generation,
  "files" | "diagnostics" | "out" | "tsconfig"
>;

/** Nobody reads these files, so Prettier need not load. */
const UNFORMATTED: Formatter = {
  optionsFor: async (paths) => paths.map(() => ({})),
  format: async (code) => code,
};

/**
 * The output as it would be generated now. Hosts start a server often, so while
 * nothing that was read has changed, the compiler is not loaded again.
 */
export async function outputInMemory(flags: ProjectFlags): Promise<Output> {
  const inputs = new Inputs();
  const config = loadConfig(flags, inputs);
  const key = digest(JSON.stringify([import.meta.dirname, config]));
  const path = join(
    dirname(config.tsconfig),
    `node_modules/.cache/toolwright/${key}.json`,
  );
  const last = readJsonCache<Output & { observations: Observation[] }>(path);
  if (last?.observations.every((each) => inputs.stillHolds(each))) return last;

  // Makes the folder first, or its appearing would count as a change next time.
  writeCache(path, "null");
  preloadCompiler();
  const { openSession, runPasses } = await import("../../generate.js");
  const { files, diagnostics, out, tsconfig } = await runPasses(
    openSession(config, inputs),
    { formatter: UNFORMATTED },
  );
  const output = { files, diagnostics, out, tsconfig };
  if (hasErrors(diagnostics)) return output;

  // Our own code and templates are inputs too.
  inputs.text(join(import.meta.dirname, "cli.js"));
  for (const file of files) inputs.text(templatePath(file.path));
  const observations = inputs.observations();
  writeCache(path, JSON.stringify({ ...output, observations }));
  return output;
}
