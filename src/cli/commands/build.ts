import type { ProjectFlags } from "../../config.js";
import { currentRecord } from "../build/record.js";
import { printDiagnostics, printOutcome } from "../report.js";

export type Mode = "generate" | "check";

/** `generate` and `check`. When nothing has changed, the compiler is never loaded. */
export async function build(mode: Mode, flags: ProjectFlags): Promise<number> {
  const record = await currentRecord(flags);
  if (record) {
    printDiagnostics(record.warnings);
    printOutcome(record.tools, record.out, 0);
    return 0;
  }
  const { Builder } = await import("../build/builder.js");
  const builder = new Builder(mode, flags);
  try {
    return await builder.run();
  } finally {
    await builder.close();
  }
}
