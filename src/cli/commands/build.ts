import { join } from "node:path";
import type { ProjectFlags } from "../../config.js";
import { hasErrors } from "../../model/diagnostic.js";
import {
  Session,
  type SessionOptions,
  type SessionResult,
} from "../../session/session.js";
import { shownPath } from "../../support/shown-path.js";
import { exitOncePrinted } from "../exit.js";
import { printDiagnostics, printOutcome, showProgress } from "../report.js";

export type BuildFlags = ProjectFlags & { verbose?: true };

/** `generate`. When no tool depends on what has changed, the compiler is never loaded. */
export async function generate(flags: BuildFlags): Promise<number> {
  const session = new Session(sessionOptions(flags));
  const result = await session.generate().finally(() => session.close());
  return exitOncePrinted(printResult(result));
}

export async function check(flags: BuildFlags): Promise<number> {
  const session = new Session(sessionOptions(flags));
  const result = await session.check().finally(() => session.close());
  const drifted = result.changed.filter(
    ({ state }) => state !== "other line ends",
  );
  if (drifted.length === 0)
    return exitOncePrinted(printResult({ ...result, changed: [] }));
  showProgress("");
  printDiagnostics(result.diagnostics);
  for (const { path, state } of drifted)
    console.error(`${state}: ${shownPath(join(result.out, path))}`);
  console.error("Run `toolwright` to bring the output up to date.");
  return exitOncePrinted(1);
}

export function sessionOptions({
  verbose,
  ...flags
}: BuildFlags): SessionOptions {
  return verbose
    ? { ...flags, cache: false, onDetail: (line) => console.error(line) }
    : { ...flags, onProgress: showProgress };
}

/** Gives the exit status. */
export function printResult({
  diagnostics,
  tools,
  answers,
  out,
  changed,
}: SessionResult): number {
  showProgress("");
  printDiagnostics(diagnostics);
  if (hasErrors(diagnostics)) return 1;
  printOutcome(tools, answers, out, changed.length);
  return 0;
}
