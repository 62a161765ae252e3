import { join } from "node:path";
import type { ProjectFlags } from "../config.js";
import { generate, type Generation } from "../generate.js";
import { hasErrors } from "../model/diagnostic.js";
import { applyDifferences, compareOutput } from "./output.js";
import { counted, printDiagnostics, shownPath } from "./report.js";

export type Mode = "generate" | "check";

export async function build(mode: Mode, flags: ProjectFlags): Promise<number> {
  return settle(mode, await generate(flags));
}

/** Writes or checks the output, says how it went, and gives the exit status. */
export function settle(
  mode: Mode,
  { files, diagnostics, out, tools }: Generation,
): number {
  printDiagnostics(diagnostics);
  if (hasErrors(diagnostics)) return 1;
  const differences = compareOutput(out, files);
  if (mode === "generate") applyDifferences(out, differences);
  else {
    const drifted = differences.filter(
      ({ state }) => state !== "other line ends",
    );
    for (const { path, state } of drifted)
      console.error(`${state}: ${shownPath(join(out, path))}`);
    if (drifted.length > 0) {
      console.error("Run `toolwright` to bring the output up to date.");
      return 1;
    }
  }
  const outcome =
    mode === "generate" && differences.length > 0
      ? `${counted(differences.length, "file")} changed`
      : "up to date";
  console.log(
    `${counted(tools.length, "tool")} in ${shownPath(out)}: ${outcome}.`,
  );
  return 0;
}
