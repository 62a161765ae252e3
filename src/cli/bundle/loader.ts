import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Api } from "../../../templates/providers/mcp/adapter.js";
import type { dispatch } from "../../../templates/runtime/dispatch/dispatch.js";
import type { AnyTools } from "../../../templates/runtime/dispatch/options.js";
import type { renderResult } from "../../../templates/runtime/results/text.js";
import type {
  Choices,
  ToolTable,
} from "../../../templates/runtime/dispatch/table.js";
import type { ProjectFlags } from "../../config.js";

export type LoadOptions = ProjectFlags & { context?: string };

export interface LoadedTools {
  table: ToolTable;
  register: Api<AnyTools>["register"];
  dispatch: typeof dispatch;
  renderResult: typeof renderResult;
  context: Record<string, unknown>;
  choices: Choices;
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
    const context: unknown = await loaded.supplied.default;
    const choices: unknown = (await loaded.supplied.choices) ?? {};
    if (typeof context === "object" && context)
      return { ...loaded, context, choices };
    console.error(
      `The default export of the --context module must be an object, but it is ${context === null ? "null" : typeof context}.`,
    );
  } catch (error) {
    console.error("The tools could not be loaded:", error);
  }
  return undefined;
}

/** Says which context or choices the named tools need but were not given. */
export function missingContext(
  { table, context, choices }: LoadedTools,
  names: Iterable<string>,
): string | undefined {
  const entries = [...names].map((name) => table.get(name));
  const lacking = (need: "needs" | "choices", given: object) =>
    [...new Set(entries.flatMap((entry) => entry?.[need] ?? []))]
      .filter((key) => Reflect.get(given, key) === undefined)
      .join(", ");
  const [keys, lists] = [
    lacking("needs", context),
    lacking("choices", choices),
  ];
  const sentences = [
    keys &&
      `The context lacks ${keys}. Pass --context <module>, whose default export is { ${keys} }.`,
    lists &&
      `The choices lack ${lists}. Pass --context <module>, which exports const choices = { ${lists} }.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}
