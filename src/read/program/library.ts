import { Project, type ts } from "ts-morph";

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

/** Whether a library describes a browser or another host, and not the language. */
export function isHostLibrary(path: string): boolean {
  return /\/lib\.(dom|webworker)\./.test(path);
}
