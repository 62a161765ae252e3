import { ts } from "ts-morph";
import { LIBRARY_FOLDER } from "./library.js";
import type { Resolver } from "./resolver.js";

/** A host for one program after another, which parses each text once. */
export function createHost(resolver: Resolver): ts.CompilerHost {
  const parsed = new Map<string, ts.SourceFile>();
  return {
    ...resolver.host,
    // The reader parses the doc comments that it needs.
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
    getSourceFile(path, options) {
      const text = this.readFile(path);
      if (text === undefined) return undefined;
      if (parsed.get(path)?.text !== text)
        parsed.set(path, ts.createSourceFile(path, text, options));
      return parsed.get(path);
    },
    resolveModuleNameLiterals: (literals, _from, _reference, _options, file) =>
      literals.map((literal) => ({
        resolvedModule: resolveLiteral(resolver, literal, file),
      })),
    getModuleResolutionCache: () => resolver.cache,
    getDefaultLibLocation: () => LIBRARY_FOLDER,
    getDefaultLibFileName: (options) =>
      `${LIBRARY_FOLDER}/${ts.getDefaultLibFileName(options)}`,
    getCanonicalFileName: (path) => path,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
    writeFile() {},
  };
}

export function resolveLiteral(
  resolver: Resolver,
  literal: ts.StringLiteralLike,
  file: ts.SourceFile,
): ts.ResolvedModuleFull | undefined {
  const mode = ts.getModeForUsageLocation(file, literal, resolver.options);
  return resolver.module(literal.text, file.fileName, mode);
}
