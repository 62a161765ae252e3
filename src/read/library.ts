import { Project, ts } from "ts-morph";

/** Where TypeScript's own declarations are served from. */
export const LIBRARY_FOLDER = "/toolwright/lib";

const texts = new Map<string, string | undefined>();
let bundled: ts.ModuleResolutionHost | undefined;

/** One of the declaration files that ts-morph brings, without its comments, which are most of it. */
export function libraryText(path: string): string | undefined {
  bundled ??= new Project({
    useInMemoryFileSystem: true,
  }).getModuleResolutionHost();
  if (!texts.has(path)) {
    const source = path.replace(LIBRARY_FOLDER, "/node_modules/typescript/lib");
    texts.set(
      path,
      bundled.fileExists(source)
        ? bundled.readFile(source)!.replace(/\/\*[^]*?\*\//g, "")
        : undefined,
    );
  }
  return texts.get(path);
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
