// All that the reader uses of the compiler beyond its typings. Each has a test,
// which tells when a new ts-morph has changed it.
import { ts } from "ts-morph";
import type { Listing } from "../../support/tracked-fs.js";

/** The compiler's own glob matcher, which its typings leave out. */
export const { matchFiles } = ts as unknown as {
  matchFiles(
    folder: string,
    extensions: readonly string[],
    exclude: readonly string[] | undefined,
    include: readonly string[] | undefined,
    caseSensitive: boolean,
    currentFolder: string,
    depth: number | undefined,
    list: (folder: string) => Listing,
    realPath: (path: string) => string,
  ): string[];
};

/** Tells one checker's types apart, where a key must be text. */
export function typeId(type: ts.Type): number {
  return (type as ts.Type & { id: number }).id;
}

/** The `any` that the checker gives to what it could not resolve. */
export function isUnresolved(type: ts.Type): boolean {
  const { intrinsicName } = type as { intrinsicName?: string };
  return intrinsicName === "error" || intrinsicName === "unresolved";
}

/** Where an import was looked for in vain, such as in a package that was never built. */
export function failedLookups(
  resolution: ts.ResolvedModuleWithFailedLookupLocations,
): string[] {
  return (
    (resolution as { failedLookupLocations?: string[] })
      .failedLookupLocations ?? []
  );
}

/** The folder that `paths` start from: that of the tsconfig which has them. */
export function pathsBase(options: ts.CompilerOptions): string {
  return (options.baseUrl ?? options.pathsBasePath) as string;
}
