import { Project, ts } from "ts-morph";

/** Where TypeScript's own declarations are served from. */
export const LIBRARY_FOLDER = "/toolwright/lib";

/** A third of the library, and all but never in a signature. */
const RARE =
  "(?:(?:Big)?(?:Int|Uint|Float)(?!8Array)\\w*Array|Int8Array|DataView|Atomics)(?:Constructor)?";
const RARE_DECLARATIONS = new RegExp(
  `\\binterface ${RARE}\\b[^{}]*\\{[^{}]*\\}|\\bdeclare var ${RARE}:\\w+;`,
  "g",
);

const RARE_FILES = /\.(decorators|proxy|reflect)\./;

/** A quarter of the rest, with braces three deep. */
const INTL =
  /\bdeclare namespace Intl ?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}/g;

let bundled: ts.ModuleResolutionHost | undefined;

function bundledFiles(): ts.ModuleResolutionHost {
  return (bundled ??= new Project({
    useInMemoryFileSystem: true,
  }).getModuleResolutionHost());
}

const bundledPath = (path: string): string =>
  path.replace(LIBRARY_FOLDER, "/node_modules/typescript/lib");

export function isLibraryFile(path: string): boolean {
  return (
    path.startsWith(LIBRARY_FOLDER) &&
    bundledFiles().fileExists(bundledPath(path))
  );
}

/** One of the declaration files that ts-morph brings. */
export function libraryText(path: string): string {
  return bundledFiles().readFile(bundledPath(path))!;
}

/** The same without rare types, for a narrow workspace, which widens if one is named. */
export function commonLibraryText(path: string, withIntl: boolean): string {
  if (RARE_FILES.test(path)) return "";
  const text = libraryText(path).replace(RARE_DECLARATIONS, "");
  return withIntl ? text : text.replace(INTL, "");
}

/** The project's libraries, less those of browsers and other hosts. */
export function languageLibrary(options: ts.CompilerOptions): string[] {
  if (options.lib)
    return options.lib.filter((name) => !/dom|webworker|scripthost/.test(name));
  const withDom = ts.getDefaultLibFileName(options);
  return [
    withDom
      .replace("lib.d.ts", "lib.es5.d.ts")
      .replace("es6", "es2015")
      .replace(".full", ""),
  ];
}
