import { realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { up } from "empathic/find";
import { build, type BuildFailure, type Message } from "esbuild";
import { hasErrors, type Diagnostic } from "../../model/diagnostic.js";
import type { ProviderId } from "../../providers/index.js";
import { shownPath } from "../../support/shown-path.js";
import { isInPackage } from "../../support/tracked-fs.js";
import { generatedFiles } from "./generated-files.js";
import { outputInMemory } from "./output-in-memory.js";
import { installedPackages, ownLocations, serverOnly } from "./sources.js";
import type { LoadOptions } from "./loader.js";
import { printDiagnostics } from "../report.js";

/**
 * Generates the MCP output in memory and bundles it with the user's sources
 * into `outfile`. False, with the causes printed, if that cannot be done.
 */
export async function bundleTools(
  { context, ...flags }: LoadOptions,
  outfile: string,
): Promise<boolean> {
  const generateFor = (...others: ProviderId[]) =>
    outputInMemory({ ...flags, providers: ["mcp", ...others] });
  const generated = await generateFor();
  printDiagnostics(generated.diagnostics);
  if (hasErrors(generated.diagnostics)) return false;

  const { out, tsconfig } = generated;
  const from = (file: string) => `from ${JSON.stringify(file)};`;
  const entry = [
    `export { register } ${from(join(out, "mcp.ts"))}`,
    `export { table } ${from(join(out, "tools.ts"))}`,
    `export { dispatch } ${from(join(out, "internal/dispatch.ts"))}`,
    `export { renderResult } ${from(join(out, "internal/results.ts"))}`,
    context === undefined
      ? "export const supplied = { default: {} };"
      : `export * as supplied ${from(resolve(context))}`,
  ];
  try {
    await build({
      stdin: { contents: entry.join("\n"), resolveDir: dirname(tsconfig) },
      outfile,
      tsconfig,
      bundle: true,
      platform: "node",
      format: "esm",
      target: `node${process.versions.node}`,
      // Node's own conditions, without the "module" that bundlers add.
      conditions: [],
      keepNames: true,
      sourcemap: "inline",
      sourcesContent: false,
      logLevel: "silent",
      plugins: [
        generatedFiles(generated, generateFor),
        serverOnly(),
        installedPackages(),
        ownLocations(tsconfig),
      ],
    });
    return true;
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    printDiagnostics(errors.map(toDiagnostic));
    return false;
  }
}

function toDiagnostic({ text, location }: Message): Diagnostic {
  if (!location || location.file === "<stdin>") {
    const fix = "Give --context a module whose default export is the context.";
    return { severity: "error", message: text, ...(location && { fix }) };
  }
  const { file, line, column } = location;
  const at = { file: resolve(file), line, column: column + 1 };
  return (
    unbuiltPackage(text, at.file) ?? { severity: "error", message: text, at }
  );
}

/** Generation reads a workspace package's sources, but running needs its build. */
function unbuiltPackage(
  text: string,
  importer: string,
): Diagnostic | undefined {
  const [, specifier, name] =
    /^Could not resolve "(((?:@[^/]+\/)?[^./"][^/"]*)[^"]*)"/.exec(text) ?? [];
  const link = name && up(`node_modules/${name}`, { cwd: dirname(importer) });
  const folder = link && realpathSync(link);
  if (!folder || isInPackage(folder)) return undefined;
  return {
    severity: "error",
    message: `"${specifier}" leads to no file in the workspace package at ${shownPath(folder)}.`,
    fix: 'Build that package. If it is built, check "main" and "exports" in its package.json.',
  };
}
