import { loadConfig, type ProjectFlags } from "../../config.js";
import type { Generation } from "../../generate.js";
import { TrackedFs } from "../../support/tracked-fs.js";
import { hasErrors } from "../../model/diagnostic.js";
import { DEFAULT_STYLE } from "../../session/format-thread.js";
import { RunRecord } from "../../session/record.js";

export type Output = Pick<
  Generation,
  "files" | "diagnostics" | "out" | "tsconfig"
>;

/**
 * The output as it would be generated now. Hosts start a server often, so while
 * nothing that was read has changed, the compiler is not loaded again.
 */
export async function outputInMemory(flags: ProjectFlags): Promise<Output> {
  const record = new RunRecord<Output>("bundle", flags);
  const last = record.current();
  if (last) return last.result;

  const fs = new TrackedFs();
  const config = loadConfig(flags, fs);
  record.makeRoom();
  const { openProject, runPasses } = await import("../../generate.js");
  const generation = await runPasses(openProject(config, fs), {
    formatter: DEFAULT_STYLE,
  });
  const { files, diagnostics, out, tsconfig } = generation;
  const output = { files, diagnostics, out, tsconfig };
  if (!hasErrors(diagnostics)) await record.save(fs, output);
  return output;
}
