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

/**
 * One of the declaration files that ts-morph brings. A narrow workspace goes
 * without rare types, and widens if one is named.
 */
export function libraryText(path: string, narrow: boolean): string {
  const text = bundledFiles().readFile(bundledPath(path))!;
  return narrow ? text.replace(RARE_DECLARATIONS, "") : text;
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
