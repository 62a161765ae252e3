import type { ProjectFlags } from "../../config.js";
import type { Mode } from "../builder.js";
import { lastBuild } from "../../session/last-build.js";
import { printDiagnostics, printOutcome } from "../report.js";

/** `generate` and `check`. When nothing has changed, the compiler is never loaded. */
export async function build(mode: Mode, flags: ProjectFlags): Promise<number> {
  const last = await lastBuild(flags);
  if (last) {
    printDiagnostics(last.warnings);
    printOutcome(last.tools, last.out, 0);
    return 0;
  }
  const { Builder } = await import("../builder.js");
  const builder = new Builder(mode, flags);
  try {
    return await builder.run();
  } finally {
    await builder.close();
  }
}
