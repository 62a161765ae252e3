import type { ts } from "ts-morph";
import type { ImportExtension } from "../../model/tool.js";
import { usesNodeRules } from "./workspace.js";

const RELATIVE_IMPORT = /\bfrom\s*["'](\.\.?\/[^"']*)["']/g;

/** How the output must write its imports to fit in with the tool files. */
export function importExtension(
  options: ts.CompilerOptions,
  sources: string[],
): ImportExtension {
  const takesTs =
    options.allowImportingTsExtensions ||
    options.rewriteRelativeImportExtensions;
  // Node's own type stripping finds nothing but the real file name.
  if (takesTs) return ".ts";
  if (usesNodeRules(options)) return ".js";
  const specifiers = sources.flatMap((text) =>
    Array.from(text.matchAll(RELATIVE_IMPORT), (match) => match[1]!),
  );
  if (specifiers.length > 0)
    return specifiers.some((path) => /\.[cm]?js$/.test(path)) ? ".js" : "";
  // Some bundlers do not look for `.ts` behind `.js`, and Node needs the `.js`.
  return options.noEmit ? "" : ".js";
}
