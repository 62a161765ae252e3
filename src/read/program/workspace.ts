import { posix } from "node:path";
import { Project, ts, type FileSystemHost } from "ts-morph";
import { isInside, toPosix, type TrackedFs } from "../../support/tracked-fs.js";
import {
  isLibraryFile,
  languageLibrary,
  LIBRARY_FOLDER,
  libraryText,
} from "./library.js";
import type { SourceProject } from "./tsconfig.js";

/** Stands in for the DOM's and Node's types in a narrow workspace. */
export const STAND_INS = "/toolwright/stand-ins.d.ts";

const STAND_INS_TEXT = `
interface AbortSignal { "stand-in for AbortSignal": true }
interface URL { "stand-in for URL": true }`;

/** What a tool file sees of the output, whether or not that exists yet. */
const OUTPUT_TEXT = `
export interface ToolContent { toJSON(): unknown }
export declare function content(...parts: unknown[]): ToolContent;`;

/**
 * A ts-morph project over one tsconfig. A narrow one holds only the language's
 * own library and the files that are opened by name.
 */
export class Workspace {
  readonly #outputIndex: string;
  readonly #ownFiles: Set<string>;
  readonly #importers = new Map<string, Set<string>>();
  readonly #project: Project;
  readonly #source: SourceProject;
  readonly #inputs: TrackedFs;
  readonly #options: ts.CompilerOptions;
  readonly #resolutions: ts.ModuleResolutionCache;
  readonly #host: ts.ModuleResolutionHost = {
    fileExists: (path) => this.#kind(path) === "file",
    directoryExists: (path) => this.#kind(path) === "directory",
    readFile: (path) => this.#text(path),
    realpath: (path) => this.#inputs.realPath(path),
  };

  constructor(source: SourceProject, inputs: TrackedFs, narrow: boolean) {
    this.#source = source;
    this.#inputs = inputs;
    this.#outputIndex = `${toPosix(inputs.out!)}/index.ts`;
    this.#ownFiles = new Set([...source.files, this.#outputIndex]);
    this.#options = {
      ...source.options,
      // Otherwise the checker forgets `null`, or has two kinds of `undefined`.
      strictNullChecks: true,
      exactOptionalPropertyTypes: false,
      ...(narrow
        ? { noResolve: true, types: [], lib: languageLibrary(source.options) }
        : { types: source.options.types ?? ["*"] }),
    };
    this.#resolutions = ts.createModuleResolutionCache(
      "/",
      (name) => name,
      this.#options,
    );
    this.#project = new Project({
      compilerOptions: this.#options,
      fileSystem: this.#fileSystem(),
      libFolderPath: LIBRARY_FOLDER,
      resolutionHost: () => ({
        resolveModuleNames: (names, from) =>
          names.map((name) => this.resolve(name, from)),
      }),
    });
    if (narrow) this.open([STAND_INS]);
  }

  get program(): ts.Program {
    return this.#project.getProgram().compilerObject;
  }

  open(files: Iterable<string>): void {
    for (const file of files) this.#project.addSourceFileAtPath(file);
  }

  /** Whether the tsconfig lists a file. */
  owns(file: string): boolean {
    return this.#ownFiles.has(file);
  }

  /** Takes in new text of a file, if it was loaded. */
  refresh(file: string): void {
    this.#project.getSourceFile(file)?.refreshFromFileSystemSync();
  }

  resolve(name: string, from: string): ts.ResolvedModuleFull | undefined {
    const [options, host, cache] = [
      this.#options,
      this.#host,
      this.#resolutions,
    ];
    const format = ts.getImpliedNodeFormatForFile(
      from,
      cache.getPackageJsonInfoCache(),
      host,
      options,
    );
    // A bundler takes a package's ES exports whatever the importing file is.
    const mode = usesNodeRules(options) ? format : undefined;
    const found = ts.resolveModuleName(
      name,
      from,
      options,
      host,
      cache,
      undefined,
      mode,
    );
    const resolved = this.#referencedSource(found) ?? found.resolvedModule;
    if (resolved) {
      const file = resolved.resolvedFileName;
      this.#importers.set(
        file,
        (this.#importers.get(file) ?? new Set<string>()).add(from),
      );
    }
    return resolved;
  }

  /** The given files, and every loaded one that imports them, directly or not. */
  withImporters(files: Iterable<string>): Set<string> {
    const found = new Set(files);
    for (const file of found)
      for (const importer of this.#importers.get(file) ?? [])
        found.add(importer);
    return found;
  }

  /** A referenced project is read from its sources, built or not. */
  #referencedSource(
    found: ts.ResolvedModuleWithFailedLookupLocations,
  ): ts.ResolvedModuleFull | undefined {
    const sources = this.#source.referencedSources;
    if (sources.size === 0) return undefined;
    const tried = found.resolvedModule
      ? [found.resolvedModule.resolvedFileName]
      : ((found as { failedLookupLocations?: string[] })
          .failedLookupLocations ?? []);
    for (const path of tried) {
      const source = sources.get(this.#realPathOfMissing(path));
      if (source)
        return { resolvedFileName: source, extension: posix.extname(source) };
    }
    return undefined;
  }

  #realPathOfMissing(path: string): string {
    const parent = posix.dirname(path);
    if (this.#kind(path) || parent === path) return this.#inputs.realPath(path);
    return posix.join(this.#realPathOfMissing(parent), posix.basename(path));
  }

  #kind(path: string): "file" | "directory" | undefined {
    if (path === STAND_INS || path === this.#outputIndex) return "file";
    if (isLibraryFile(path)) return "file";
    if (!isInside(this.#inputs.out!, path)) return this.#inputs.kind(path);
    return isInside(path, this.#outputIndex) ? "directory" : undefined;
  }

  #text(path: string): string | undefined {
    if (path === STAND_INS) return STAND_INS_TEXT;
    if (path === this.#outputIndex) return OUTPUT_TEXT;
    if (isLibraryFile(path)) return libraryText(path);
    return this.#kind(path) && this.#inputs.text(path);
  }

  /** Only what reading calls for: the project is never saved. */
  #fileSystem(): FileSystemHost {
    const reading: Partial<FileSystemHost> = {
      isCaseSensitive: () => true,
      getCurrentDirectory: () => posix.dirname(this.#source.tsconfig),
      fileExistsSync: this.#host.fileExists,
      directoryExistsSync: this.#host.directoryExists!,
      realpathSync: this.#host.realpath!,
      readFileSync: (path) => {
        const text = this.#text(path);
        if (text !== undefined) return text;
        throw Object.assign(new Error(`No file ${path}`), { code: "ENOENT" });
      },
      readDirSync: (path) =>
        this.#inputs.listing(path).directories.map((name) => ({
          name: posix.join(path, name),
          isDirectory: true,
          isFile: false,
          isSymlink: false,
        })),
    };
    return reading as FileSystemHost;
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
