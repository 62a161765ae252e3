import { createInterface } from "node:readline";
import { inspect } from "node:util";
import type { ToolFailure } from "../../../templates/runtime/dispatch/calls.js";
import { bundleTools } from "../bundle/index.js";
import {
  importBundle,
  missingContext,
  temporaryBundle,
  type LoadOptions,
} from "../bundle/loader.js";
import { exitSoon } from "../exit.js";

/** Runs one tool as a model would, and prints what the model would see. */
export async function call(
  tool: string,
  json: string | undefined,
  options: LoadOptions,
): Promise<number> {
  const bundle = temporaryBundle();
  if (!(await bundleTools(options, bundle))) return 1;

  // Standard output holds the result alone, so that it can be piped.
  const print = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  process.once("beforeExit", reportStall);
  try {
    const text = await runTool(bundle, tool, json);
    if (text !== undefined) print(`${text}\n`);
    return exitSoon(text === undefined ? 1 : 0);
  } finally {
    process.stdout.write = print;
    process.off("beforeExit", reportStall);
  }
}

/** Node exits without a word when nothing is left to run. */
function reportStall(): void {
  console.error("The call waits on a promise that nothing will settle.");
  process.exitCode = 1;
}

/** The result's text. Undefined, with the cause printed, on a failure. */
async function runTool(
  bundle: string,
  name: string,
  json: string | undefined,
): Promise<string | undefined> {
  const tools = await importBundle(bundle);
  if (!tools) return undefined;
  const { table, context, choices } = tools;
  const call = { id: crypto.randomUUID(), name, arguments: json };
  const result = await tools.dispatch(table, call, {
    context,
    choices,
    approve: confirm,
  });
  const { text } = tools.renderResult(table, result);
  if (result.ok) return text;
  console.error(text);
  const obstacle = table.get(result.name)?.external
    ? "Its arguments are valid, but an @external tool has no body to run here."
    : missingContext(tools, [result.name]);
  explain(result.error, obstacle);
  return undefined;
}

/** Adds what the model is not told. */
function explain(error: ToolFailure, obstacle: string | undefined): void {
  if (error.kind === "failed") console.error(obstacle ?? error.cause);
  if (error.kind === "denied") {
    console.error('To approve from a script, pipe in "y".');
  }
}

async function confirm(call: { name: string; arguments: unknown }) {
  const shown = inspect(call.arguments, { depth: null });
  process.stderr.write(`${call.name} needs approval: ${shown}\nRun it? [y/N] `);
  const lines = createInterface({ input: process.stdin });
  const { value = "" } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!process.stdin.isTTY) process.stderr.write("\n");
  return /^y(es)?$/i.test(value.trim());
}
