import type { ProjectFlags } from "../config.js";
import type { Generation, Steps } from "../generate.js";
import { printDiagnostics, showProgress } from "./report.js";

/** Reads the tools for a command that writes nothing. Prints any diagnostics. */
export async function inspect(
  flags: ProjectFlags,
  steps: Steps = { withoutFiles: true },
): Promise<Generation> {
  const { generate } = await import("../generate.js");
  const generation = await generate(flags, {
    ...steps,
    onProgress: showProgress,
  });
  showProgress("");
  printDiagnostics(generation.diagnostics);
  return generation;
}
