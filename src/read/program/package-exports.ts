import { posix } from "node:path";
import { ts } from "ts-morph";
import { isJsonObject } from "../../model/json.js";
import { shownPath } from "../../support/shown-path.js";
import { isInside, type TrackedFs } from "../../support/tracked-fs.js";
import { manifestIn, packageFolderOf } from "./linked-packages.js";
import type { Resolver } from "./resolver.js";

/** How the output reaches a value: a module's specifier, then the export and any members. */
export interface PackageImport {
  specifier: string;
  path: string[];
}

export interface NotImportable {
  message: string;
  fix: string;
}

/** Gives a file of the program, or nothing if the reading is to be made again with it. */
export type FileOpener = (
  file: string,
  user: string,
) => ts.SourceFile | undefined;

/**
 * Finds a value of another workspace package among that package's exports. A
 * relative path to its source would leave the app's `rootDir`, lead nowhere
 * once both are built, and load a second copy of the package's state.
 */
export class PackageExports {
  readonly #fs: TrackedFs;
  readonly #resolver: Resolver;
  readonly #checker: ts.TypeChecker;
  readonly #open: FileOpener;

  constructor(
    fs: TrackedFs,
    resolver: Resolver,
    checker: ts.TypeChecker,
    open: FileOpener,
  ) {
    this.#fs = fs;
    this.#resolver = resolver;
    this.#checker = checker;
    this.#open = open;
  }

  /** For the export `name` of a file. Nothing if that is in the output's own package. */
  find(file: string, name: string): PackageImport | NotImportable | undefined {
    const folder = packageFolderOf(this.#fs, file);
    if (!folder || isInside(folder, this.#resolver.outputIndex))
      return undefined;
    const manifest = manifestIn(this.#fs, folder);
    if (!manifest.name) return undefined;

    const entries = subpathsFor(posix.relative(folder, file), manifest.exports)
      .map((subpath) => posix.join(manifest.name!, subpath))
      .map((specifier) => ({ specifier, entry: this.#entryOf(specifier) }))
      .filter(({ entry }) => entry && isInside(folder, entry));
    if (entries.length === 0)
      return {
        message: `This is in the package ${manifest.name}, which the output cannot import.`,
        fix: `Add ${manifest.name} to the dependencies of the package that holds the output, and install. Its "exports" or "main" must name a file that its tsconfig builds.`,
      };
    const wanted = this.#exportsOf(file, file).find(
      (each) => each.name === name,
    );
    for (const { specifier, entry } of entries) {
      const path =
        wanted &&
        this.#pathTo(this.#target(wanted), name, this.#exportsOf(entry!, file));
      if (path) return { specifier, path };
    }
    const entry = entries[0]!.entry!;
    const from = posix
      .relative(posix.dirname(entry), file)
      .replace(/\.([cm]?)tsx?$/, ".$1js");
    return {
      message: `The package ${manifest.name} does not export \`${name}\`, so the output cannot import it.`,
      fix: `Add \`export { ${name} } from "${from.startsWith(".") ? from : `./${from}`}";\` to ${shownPath(entry)}.`,
    };
  }

  /** Under its own name, under another, or in an `export * as` namespace. */
  #pathTo(
    wanted: ts.Symbol,
    name: string,
    exports: ts.Symbol[],
  ): string[] | undefined {
    const among = (symbols: ts.Symbol[]) =>
      [...symbols.filter((each) => each.name === name), ...symbols].find(
        (each) => this.#target(each) === wanted && !isTypeOnly(each),
      );
    const direct = among(exports);
    if (direct) return [direct.name];
    for (const outer of exports) {
      const module = this.#target(outer);
      if (!module.declarations?.some(ts.isSourceFile) || isTypeOnly(outer))
        continue;
      const inner = among(this.#checker.getExportsOfModule(module));
      if (inner) return [outer.name, inner.name];
    }
    return undefined;
  }

  #entryOf(specifier: string): string | undefined {
    const resolver = this.#resolver;
    const from = resolver.outputIndex;
    return resolver.typedFile(
      resolver.module(specifier, from, resolver.modeOf(from, "static")),
    );
  }

  #exportsOf(file: string, user: string): ts.Symbol[] {
    const source = this.#open(file, user);
    const module = source && this.#checker.getSymbolAtLocation(source);
    return module ? this.#checker.getExportsOfModule(module) : [];
  }

  #target(symbol: ts.Symbol): ts.Symbol {
    return symbol.flags & ts.SymbolFlags.Alias
      ? this.#checker.getAliasedSymbol(symbol)
      : symbol;
  }
}

function isTypeOnly({ declarations }: ts.Symbol): boolean {
  return !!declarations?.some(ts.isTypeOnlyExportDeclaration);
}

/** The subpaths of a package that may lead to one of its files, the main one first. */
function subpathsFor(file: string, exports: unknown): string[] {
  const keys = isJsonObject(exports)
    ? Object.keys(exports).filter((key) => key.startsWith("./"))
    : [];
  // A star may stand for any end of the file's path, with or without an extension.
  const parts = file.replace(/\.[cm]?tsx?$/, "").split("/");
  const ends = parts
    .map((_, i) => parts.slice(i).join("/"))
    .flatMap((end) => [end, `${end}.js`]);
  return [
    ".",
    ...keys.flatMap((key) =>
      key.includes("*") ? ends.map((end) => key.replace("*", () => end)) : key,
    ),
  ];
}
