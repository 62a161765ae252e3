import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Api } from "../../../templates/providers/mcp/adapter.js";
import type { dispatch } from "../../../templates/runtime/dispatch/dispatch.js";
import type { AnyTools } from "../../../templates/runtime/dispatch/options.js";
import type { renderResult } from "../../../templates/runtime/results/text.js";
import type { ToolTable } from "../../../templates/runtime/dispatch/table.js";
import type { ProjectFlags } from "../../config.js";

export type LoadOptions = ProjectFlags & { context?: string };

export interface LoadedTools {
  table: ToolTable;
  register: Api<AnyTools>["register"];
  dispatch: typeof dispatch;
  renderResult: typeof renderResult;
  context: Record<string, unknown>;
}

/** A place for the bundle outside the project, removed when we exit. */
export function temporaryBundle(): string {
  const folder = mkdtempSync(join(tmpdir(), "toolwright-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return join(folder, "tools.mjs");
}

/** Runs the user's modules. Undefined, with the cause printed, if one throws. */
export async function importBundle(
  bundle: string,
): Promise<LoadedTools | undefined> {
  process.setSourceMapsEnabled(true);
  try {
    const loaded = await import(pathToFileURL(bundle).href);
    // CommonJS has no top-level await, so a context may come as a promise.
    const context: unknown = await loaded.context;
    if (typeof context === "object" && context) return { ...loaded, context };
    console.error(
      `The default export of the --context module must be an object, but it is ${context === null ? "null" : typeof context}.`,
    );
  } catch (error) {
    console.error("The tools could not be loaded:", error);
  }
  return undefined;
}

/** Says which keys of the context the named tools need but were not given. */
export function missingContext(
  { table, context }: LoadedTools,
  names: Iterable<string>,
): string | undefined {
  const needed = [...names].flatMap((name) => table.get(name)?.needs ?? []);
  const missing = [...new Set(needed)].filter(
    (key) => context[key] === undefined,
  );
  if (missing.length === 0) return undefined;
  return `The context lacks ${missing.join(", ")}. Pass --context <module>, whose default export is { ${missing.join(", ")} }.`;
}

/** Keeps a pool or timer that a tool left open from holding up the exit. */
export function exitSoon(status: number): number {
  const exit = () => process.stdout.write("", () => process.exit(status));
  setTimeout(exit, 500).unref();
  return status;
}
