import {
  Argument,
  Command,
  CommanderError,
  InvalidArgumentError,
  Option,
} from "commander";
import { packageVersion } from "../support/package.js";
import { PROVIDER_IDS, type ProviderId } from "../providers/index.js";
import type { BuildFlags } from "./commands/build.js";
import { printFailure } from "./report.js";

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

function parseCount(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number, 1 or more.");
}

const program = new Command("toolwright")
  .description(
    "Turns functions marked @tool into LLM tool catalogs, parsers and a dispatch table.",
  )
  .version(packageVersion())
  .showHelpAfterError("Run `toolwright --help` for the commands.")
  .exitOverride();

/** A command that works in a project's folder. */
function folderCommand(usage: string, description: string): Command {
  return program
    .command(usage)
    .description(description)
    .option("-C, --cwd <folder>", "run as if started in this folder")
    .hook("preAction", (command) => {
      process.chdir(command.opts().cwd ?? ".");
      command.setOptionValue("cwd", undefined);
    });
}

/** A command that reads the project's tools. */
function projectCommand(usage: string, description: string): Command {
  return folderCommand(usage, description)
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
    "a module whose default export is the context, and which may export choices",
  );

const verboseOption = (): Option =>
  new Option("--verbose", "say which files were opened, and why");

/** Runs a command that gives its exit status. */
function exiting<Args extends unknown[]>(
  action: (...args: Args) => Promise<number>,
): (...args: Args) => Promise<void> {
  return async (...args) => void (process.exitCode = await action(...args));
}

projectCommand("generate", "write the output (the default command)")
  .option("-w, --watch", "write it again whenever a signature changes")
  .addOption(verboseOption())
  .action(
    exiting(async ({ watch, ...flags }: BuildFlags & { watch?: true }) =>
      watch
        ? (await import("./commands/watch.js")).watch(flags)
        : (await import("./commands/build.js")).generate(flags),
    ),
  );

projectCommand("check", "fail if the output is out of date; writes nothing")
  .addOption(verboseOption())
  .action(
    exiting(async (flags) =>
      (await import("./commands/build.js")).check(flags),
    ),
  );

folderCommand("init", "add the config and npm scripts").action(
  exiting(async () => (await import("./init/index.js")).init()),
);

projectCommand("list", "show each tool's source, tokens and strictness")
  .option("--json", "print JSON")
  .action(
    exiting(async (flags) => (await import("./commands/list.js")).list(flags)),
  );

projectCommand("search <query...>", "print the tools that a model would find")
  .option("--limit <count>", "the most tools to print", parseCount)
  .action(
    exiting(async (words, flags) =>
      (await import("./commands/search.js")).search(words, flags),
    ),
  );

projectCommand("catalog", "print one provider's tools as JSON")
  .addArgument(new Argument("<provider>").choices(PROVIDER_IDS))
  .action(
    exiting(async (provider, flags) =>
      (await import("./commands/catalog.js")).catalog(provider, flags),
    ),
  );

projectCommand("call <tool> [json]", "run one tool as a model would")
  .addOption(contextOption())
  .action(
    exiting(async (tool, json, flags) =>
      (await import("./commands/call.js")).call(tool, json, flags),
    ),
  );

projectCommand("mcp", "serve the tools over stdio, straight from the sources")
  .addOption(contextOption())
  .option("--instructions <text>", "what hosts tell the model about the server")
  .option(
    "--ignore-keys <a,b>",
    "keys that a host adds to every call",
    (list) => list.split(/\s*,\s*/),
  )
  .action(
    exiting(async (flags) =>
      (await import("./commands/mcp.js")).serveMcp(flags),
    ),
  );

projectCommand(
  "diff <base>",
  "list changes since a git ref or a saved catalog.json; fail on a breaking one",
).action(
  exiting(async (base, flags) =>
    (await import("./commands/diff.js")).diff(base, flags),
  ),
);

program
  .command("import <file>")
  .description("turn any provider's JSON catalog into annotated functions")
  .requiredOption("--to <file.ts>", "the file to create")
  .action(
    exiting(async (file, options) =>
      (await import("./commands/import.js")).importCatalog(file, options),
    ),
  );

program
  .command("convert <file>")
  .description("print any provider's JSON catalog as another's")
  .addOption(
    new Option("--to <provider>").choices(PROVIDER_IDS).makeOptionMandatory(),
  )
  .action(
    exiting(async (file, options) =>
      (await import("./commands/convert.js")).convert(file, options),
    ),
  );

/** Commander's own default command would swallow a misspelt one as its argument. */
function commandFirst(args: string[]): string[] {
  const at = /^(-C|--cwd)$/.test(args[0] ?? "") ? 2 : 0;
  const command = args[at] ?? "";
  return /^([^-]|-h$|--help$|-V$|--version$)/.test(command)
    ? [command, ...args.toSpliced(at, 1)]
    : ["generate", ...args];
}

// A reader that has seen enough, such as `head`, is no failure.
for (const stream of [process.stdout, process.stderr])
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });

program
  .parseAsync(commandFirst(process.argv.slice(2)), { from: "user" })
  .catch((error: unknown) => {
    if (error instanceof CommanderError)
      process.exitCode = error.exitCode && EXIT_USAGE;
    else {
      printFailure(error);
      process.exitCode = 1;
    }
  });
