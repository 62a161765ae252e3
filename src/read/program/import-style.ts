import { ts } from "ts-morph";
import type { ImportExtension } from "../../model/tool.js";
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
