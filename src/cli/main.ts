#!/usr/bin/env node
import {
  Argument,
  Command,
  CommanderError,
  InvalidArgumentError,
  Option,
} from "commander";
import type { ProjectFlags } from "../config.js";
import { DiagnosticError } from "../model/diagnostic.js";
import { packageVersion } from "../package.js";
import { PROVIDER_IDS, type ProviderId } from "../providers/index.js";
import { printDiagnostics } from "./report.js";

// Each command's code is loaded only when it runs.

const EXIT_USAGE = 2;

function parseProviders(text: string): ProviderId[] {
  const ids = text.split(",").map((id) => id.trim()) as ProviderId[];
  const unknown = ids.find((id) => !PROVIDER_IDS.includes(id));
  if (unknown === undefined) return ids;
  throw new InvalidArgumentError(
    `There is no provider "${unknown}". Choose from: ${PROVIDER_IDS.join(", ")}.`,
  );
}

const program = new Command("toolwright")
  .description(
    "Turns functions marked @tool into LLM tool catalogs, parsers and a dispatch table.",
  )
  .version(packageVersion())
  .showHelpAfterError("Run `toolwright --help` for the commands.")
  .exitOverride();

/** A command that reads the project's tools. */
function projectCommand(usage: string, description: string): Command {
  return program
    .command(usage, { isDefault: usage === "generate" })
    .description(description)
    .option("-p, --project <path>", "the tsconfig that lists the tool files")
    .option("-o, --out <folder>", "where the output goes")
    .option(
      "--providers <a,b>",
      `any of: ${PROVIDER_IDS.join(", ")}`,
      parseProviders,
    );
}

const contextOption = (): Option =>
  new Option(
    "--context <module>",
    "a module whose default export is the context",
  );

/** Runs a command that gives its exit status. */
function exiting<Args extends unknown[]>(
  action: (...args: Args) => Promise<number>,
): (...args: Args) => Promise<void> {
  return async (...args) => void (process.exitCode = await action(...args));
}

projectCommand("generate", "write the output (the default command)")
  .option("-w, --watch", "write it again whenever a signature changes")
  .action(
    exiting(async ({ watch: _, ...flags }: ProjectFlags & { watch?: true }) =>
      (await import("./build.js")).build("generate", flags),
    ),
  );

projectCommand(
  "check",
  "fail if the output is not up to date; writes nothing",
).action(
  exiting(async (flags: ProjectFlags) =>
    (await import("./build.js")).build("check", flags),
  ),
);

(void Argument, contextOption);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError)
    process.exitCode = error.exitCode && EXIT_USAGE;
  else {
    const isSystemError = error instanceof Error && "syscall" in error;
    if (!(error instanceof DiagnosticError || isSystemError)) throw error;
    printDiagnostics(
      error instanceof DiagnosticError
        ? error.diagnostics
        : [{ severity: "error", message: error.message }],
    );
    process.exitCode = 1;
  }
}
