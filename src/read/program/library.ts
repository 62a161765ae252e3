import { Project, ts } from "ts-morph";

/** Where TypeScript's own declarations are served from. */
export const LIBRARY_FOLDER = "/toolwright/lib";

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
