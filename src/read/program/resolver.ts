import { posix } from "node:path";
import { ts } from "ts-morph";
import type { ImportKind } from "../../support/outline.js";
import {
  isInPackage,
  isInside,
  toPosix,
  type TrackedFs,
} from "../../support/tracked-fs.js";
import { failedLookups } from "./compiler-internals.js";
import { isLibraryFile, libraryText } from "./library.js";
import { LinkedPackages } from "./linked-packages.js";
import type { SourceProject } from "./tsconfig.js";

/** What a tool file sees of the output, whether or not that exists yet. */
const OUTPUT_TEXT = `
export interface ToolContent { toJSON(): unknown }
export declare function content(...parts: unknown[]): ToolContent;`;

/** Finds the file behind an import, as the compiler would for one tsconfig. */
export class Resolver {
  readonly options: ts.CompilerOptions;
  readonly outputIndex: string;
  readonly linked: LinkedPackages;
  /** The disk, with TypeScript's library on it and without our output. */
  readonly host = {
    fileExists: (path: string) => this.#kind(path) === "file",
    directoryExists: (path: string) => this.#kind(path) === "directory",
    readFile: (path: string) => this.#text(path),
    realpath: (path: string) => this.#fs.realPath(path),
    getDirectories: (path: string) => this.#fs.listing(path).directories,
    getCurrentDirectory: () => this.#folder,
  };
  readonly cache: ts.ModuleResolutionCache;
  readonly #fs: TrackedFs;
  readonly #folder: string;
  readonly #typesCache: ts.TypeReferenceDirectiveResolutionCache;
  readonly #formats = new Map<string, ts.ResolutionMode>();
  readonly #modules = new Map<string, ts.ResolvedModuleFull | undefined>();
  readonly #linkedCaches = new Map<object, ts.ModuleResolutionCache>();
  /** The compiler takes two copies of one version of a package for the same. */
  readonly #firstCopies = new Map<string, ts.ResolvedModuleFull>();

  constructor(project: SourceProject, fs: TrackedFs) {
    this.#fs = fs;
    this.#folder = posix.dirname(project.tsconfig);
    this.outputIndex = `${toPosix(fs.out!)}/index.ts`;
    this.linked = new LinkedPackages(project, fs);
    this.options = {
      types: ["*"],
      jsx: ts.JsxEmit.Preserve,
      ...project.options,
      // Otherwise the checker forgets `null`, or has two kinds of `undefined`.
      strictNullChecks: true,
      exactOptionalPropertyTypes: false,
    };
    this.cache = this.#newCache(this.options);
    this.#typesCache = ts.createTypeReferenceDirectiveResolutionCache(
      this.#folder,
      (name) => name,
      this.options,
      this.cache.getPackageJsonInfoCache(),
    );
  }

  module(
    specifier: string,
    from: string,
    mode: ts.ResolutionMode,
  ): ts.ResolvedModuleFull | undefined {
    const key = `${mode} ${posix.dirname(from)} ${specifier}`;
    if (!this.#modules.has(key))
      this.#modules.set(key, this.#findModule(specifier, from, mode));
    return this.#modules.get(key);
  }

  #findModule(
    specifier: string,
    from: string,
    mode: ts.ResolutionMode,
  ): ts.ResolvedModuleFull | undefined {
    const options = this.#optionsOf(from);
    const found = ts.resolveModuleName(
      specifier,
      from,
      options,
      this.host,
      this.#cacheFor(options),
      undefined,
      options === this.options ? mode : this.modeOf(from, "static"),
    );
    const module = found.resolvedModule;
    const source = this.#linkedSource(found);
    if (source)
      return { resolvedFileName: source, extension: posix.extname(source) };
    if (!module?.packageId || !isInPackage(module.resolvedFileName))
      return module;
    const id = JSON.stringify(module.packageId);
    if (!this.#firstCopies.has(id)) this.#firstCopies.set(id, module);
    return this.#firstCopies.get(id);
  }

  /** The file that the compiler would take a module's types from. */
  typedFile(module: ts.ResolvedModuleFull | undefined): string | undefined {
    const file = module?.resolvedFileName;
    if (!file || !/\.[cm]?jsx?$/.test(file)) return file;
    const { allowJs, checkJs, maxNodeModuleJsDepth } = this.options;
    const isRead =
      (allowJs ?? checkJs) && (!isInPackage(file) || maxNodeModuleJsDepth);
    return isRead ? file : undefined;
  }

  /** The file behind `/// <reference types>` or the tsconfig's `types`. */
  types(name: string, from: string): string | undefined {
    return ts.resolveTypeReferenceDirective(
      name,
      from,
      this.options,
      this.host,
      undefined,
      this.#typesCache,
      this.modeOf(from, "static"),
    ).resolvedTypeReferenceDirective?.resolvedFileName;
  }

  /** Whether a file runs as an ES module or as CommonJS. */
  formatOf(file: string): ts.ResolutionMode {
    if (!this.#formats.has(file))
      this.#formats.set(file, this.#findFormat(file));
    return this.#formats.get(file);
  }

  #findFormat(file: string): ts.ResolutionMode {
    const { CommonJS, ESNext } = ts.ModuleKind;
    const options = this.#optionsOf(file);
    if (usesNodeRules(options) || /\.[cm][jt]s$/.test(file))
      return ts.getImpliedNodeFormatForFile(
        file,
        this.cache.getPackageJsonInfoCache(),
        this.host,
        options,
      );
    return options.module === CommonJS ? CommonJS : ESNext;
  }

  /** Which of a package's exports an import gets, for a file that is not parsed. */
  modeOf(file: string, kind: ImportKind): ts.ResolutionMode {
    const options = this.#optionsOf(file);
    if (options.moduleResolution === ts.ModuleResolutionKind.Node10)
      return undefined;
    if (kind === "require") return ts.ModuleKind.CommonJS;
    // In a declaration file, `import()` is a type.
    const isDynamic = kind === "call" && !/\.d\.[cm]?ts$/.test(file);
    return isDynamic && usesNodeRules(options)
      ? ts.ModuleKind.ESNext
      : this.formatOf(file);
  }

  #optionsOf(file: string): ts.CompilerOptions {
    return this.linked.configOf(file)?.options ?? this.options;
  }

  #cacheFor(options: ts.CompilerOptions): ts.ModuleResolutionCache {
    if (options === this.options) return this.cache;
    if (!this.#linkedCaches.has(options))
      this.#linkedCaches.set(options, this.#newCache(options));
    return this.#linkedCaches.get(options)!;
  }

  #newCache(options: ts.CompilerOptions): ts.ModuleResolutionCache {
    return ts.createModuleResolutionCache(
      this.#folder,
      (name) => name,
      options,
    );
  }

  #linkedSource(
    found: ts.ResolvedModuleWithFailedLookupLocations,
  ): string | undefined {
    const file = found.resolvedModule?.resolvedFileName;
    if (file)
      return this.linked.sourceOf(file.replace(/\.([cm]?)js$/, ".d.$1ts"));
    for (const path of failedLookups(found)) {
      const source =
        /\.d\.[cm]?ts$/.test(path) &&
        this.linked.sourceOf(this.#realPathOfMissing(path));
      if (source) return source;
    }
    return undefined;
  }

  #realPathOfMissing(path: string): string {
    const parent = posix.dirname(path);
    if (this.#kind(path) || parent === path) return this.#fs.realPath(path);
    return posix.join(this.#realPathOfMissing(parent), posix.basename(path));
  }

  #kind(path: string): "file" | "directory" | undefined {
    if (path === this.outputIndex || isLibraryFile(path)) return "file";
    if (!isInside(this.#fs.out!, path)) return this.#fs.kind(path);
    return isInside(path, this.outputIndex) ? "directory" : undefined;
  }

  #text(path: string): string | undefined {
    if (path === this.outputIndex) return OUTPUT_TEXT;
    if (isLibraryFile(path)) return libraryText(path);
    return this.#kind(path) && this.#fs.text(path);
  }
}

/** Whether imports resolve as in Node, where ES modules need extensions. */
export function usesNodeRules(options: ts.CompilerOptions): boolean {
  const { module = 0, moduleResolution } = options;
  const { Node16, NodeNext } = ts.ModuleResolutionKind;
  return moduleResolution === undefined
    ? module >= ts.ModuleKind.Node16 && module <= ts.ModuleKind.NodeNext
    : moduleResolution === Node16 || moduleResolution === NodeNext;
}
