import { posix } from "node:path";
import { ts } from "ts-morph";
import type { Diagnostic } from "../../model/diagnostic.js";
import type { ImportExtension, Tool } from "../../model/tool.js";
import type { Import } from "../../support/outline.js";
import { isRelative } from "../../support/source-set.js";
import { usesNodeRules, type Resolver } from "./resolver.js";

/** How the output must write its imports, given those of the tool files. */
export function importExtension(
  resolver: Resolver,
  imports: Import[],
): ImportExtension {
  const { options } = resolver;
  const takesTs =
    options.allowImportingTsExtensions ||
    options.rewriteRelativeImportExtensions;
  // Node's own type stripping finds nothing but the real file name.
  if (takesTs) return ".ts";
  const isCommonJs =
    resolver.formatOf(resolver.outputIndex) === ts.ModuleKind.CommonJS;
  if (usesNodeRules(options) && !isCommonJs) return ".js";
  // `import()` needs an extension even in CommonJS, so it shows no habit.
  const habit = imports.filter(
    ([specifier, kind]) => kind !== "call" && isRelative(specifier),
  );
  if (habit.length > 0)
    return habit.some(([path]) => /\.[cm]?js$/.test(path)) ? ".js" : "";
  // Jest and some bundlers do not look for `.ts` behind `.js`, and ES modules in Node need the `.js`.
  return isCommonJs || options.noEmit ? "" : ".js";
}

/** Node takes an ES module's imports for URLs, in which some characters mean something else. */
export function checkImportPaths(
  resolver: Resolver,
  extension: ImportExtension,
  tools: Tool[],
): Diagnostic[] {
  const { outputIndex } = resolver;
  if (!extension || resolver.formatOf(outputIndex) === ts.ModuleKind.CommonJS)
    return [];
  const byPath = tools.filter(({ callee }) => !callee.specifier);
  const files = new Map(byPath.map(({ source }) => [source.file, source]));
  return [...files].flatMap(([file, at]): Diagnostic[] => {
    const [character] = /[#?%]/.exec(posix.relative(outputIndex, file)) ?? [];
    if (!character) return [];
    const message = `The output cannot import this file: Node reads the "${character}" in its path as part of a URL.`;
    return [
      {
        severity: "error",
        at,
        message,
        fix: `Rename the file or folder to do without "${character}".`,
      },
    ];
  });
}
