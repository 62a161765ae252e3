import { posix } from "node:path";
import { ts } from "ts-morph";
import { DiagnosticError } from "../../model/diagnostic.js";
import { shownPath } from "../../support/shown-path.js";
import {
  isInPackage,
  isInside,
  type TrackedFs,
} from "../../support/tracked-fs.js";
import { parseConfig, type SourceProject } from "./tsconfig.js";

/** What Nest, Nx and others call the tsconfig that builds a package. */
const BUILD_CONFIGS = [
  "tsconfig.build.json",
  "tsconfig.lib.json",
  "tsconfig.json",
];

const DECLARATION = /\.d\.[cm]?ts$/;

/**
 * The other packages of a workspace, and the projects that a tsconfig refers
 * to. They are read from their sources, since a build may be missing or old,
 * and may have lost the comments that hold the guards.
 */
export class LinkedPackages {
  readonly #fs: TrackedFs;
  readonly #tsconfig: string;
  readonly #ownFiles: Set<string>;
  readonly #byFolder = new Map<string, ts.ParsedCommandLine[]>();
  readonly #failures = new Map<string | undefined, DiagnosticError>();
  readonly #sources = new Map<string, string>();
  readonly #configs = new Map<string, ts.ParsedCommandLine>();

  constructor(project: SourceProject, fs: TrackedFs) {
    this.#fs = fs;
    this.#tsconfig = project.tsconfig;
    this.#ownFiles = new Set(project.sources.files);
    for (const config of project.references) this.#add(config);
  }

  /** The source that a declaration file is built from, or would be. */
  sourceOf(path: string): string | undefined {
    if (!DECLARATION.test(path) || isInPackage(path)) return undefined;
    if (this.#sources.has(path)) return this.#sources.get(path);
    if (this.#configsAround(path).length === 0) return undefined;
    return this.#sources.get(path) ?? this.#mappedSource(path);
  }

  /** The tsconfig of another project that lists a file, and so resolves its imports. */
  configOf(file: string): ts.ParsedCommandLine | undefined {
    if (isInPackage(file) || this.#ownFiles.has(file)) return undefined;
    this.#configsAround(file);
    const config = this.#configs.get(file);
    // A package that is never built is compiled by whoever imports it.
    return config?.options.noEmit ? undefined : config;
  }

  /** The hand-written declaration files of the project that lists a file. */
  declarationsBeside(file: string): string[] {
    const config = this.configOf(file);
    return (config?.fileNames ?? []).filter(
      (other) => DECLARATION.test(other) && !isInOutput(other, [config!]),
    );
  }

  /** Throws for a declaration file that was, or may have been, built without its comments. */
  assertKeepsComments(file: string): void {
    if (!DECLARATION.test(file) || isInPackage(file)) return;
    const configs = this.#configsAround(file);
    const failure = this.#failures.get(packageFolderOf(this.#fs, file));
    if (failure) throw failure;
    const stripping = configs.find(({ options }) => options.removeComments);
    if (!stripping || this.#fs.text(file)?.includes("/**")) return;
    // One that the tsconfig lists was written by hand, unless it is among the output.
    if (this.#configs.has(file) && !isInOutput(file, configs)) return;
    throw new DiagnosticError({
      message: `A tool depends on ${shownPath(file)}, which is built with "removeComments", and its source cannot be found. Tags such as @context and @hidden would be lost.`,
      fix: `In ${shownPath(stripping.options.configFilePath as string)}, set "removeComments" to false, or set "outDir" and "rootDir" to match the built files.`,
    });
  }

  #configsAround(path: string): ts.ParsedCommandLine[] {
    const folder = packageFolderOf(this.#fs, path);
    if (!folder || isInside(folder, this.#tsconfig)) return [];
    let configs = this.#byFolder.get(folder);
    if (!configs) {
      configs = BUILD_CONFIGS.map((name) => `${folder}/${name}`)
        .filter((file) => this.#fs.kind(file) === "file")
        .flatMap((file) => this.#parse(file, folder));
      this.#byFolder.set(folder, configs);
      for (const config of configs) this.#add(config);
    }
    return configs;
  }

  /** A broken tsconfig matters only once a tool depends on its package. */
  #parse(file: string, folder: string): ts.ParsedCommandLine[] {
    try {
      return [parseConfig(this.#fs, file)];
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      this.#failures.set(folder, error);
      return [];
    }
  }

  #add(config: ts.ParsedCommandLine): void {
    for (const file of config.fileNames)
      if (!this.#configs.has(file)) this.#configs.set(file, config);
    const fileNames = config.fileNames.filter(
      (file) => !DECLARATION.test(file),
    );
    // Without a `rootDir`, it depends on the compiler's version where the output starts.
    const roots = [config.options.rootDir, commonFolder(fileNames)];
    for (const rootDir of config.options.rootDir ? roots.slice(0, 1) : roots) {
      const options = { ...config.options, rootDir, declaration: true };
      for (const source of fileNames) {
        const one = { ...config, options, fileNames: [source] };
        for (const output of ts.getOutputFileNames(one, source, false))
          if (DECLARATION.test(output) && !this.#sources.has(output))
            this.#sources.set(output, source);
      }
    }
  }

  /** The one source that a declaration map names. */
  #mappedSource(path: string): string | undefined {
    const map = this.#fs.text(`${path}.map`);
    const { sources = [], sourceRoot = "" } = ts.parseConfigFileTextToJson(
      path,
      map ?? "{}",
    ).config as { sources?: string[]; sourceRoot?: string };
    if (sources.length !== 1) return undefined;
    const source = posix.join(posix.dirname(path), sourceRoot, sources[0]!);
    return this.#fs.kind(source) === "file" ? source : undefined;
  }
}

/** The `name` in a folder's package.json, and what else says how to import it. */
export function manifestIn(
  fs: TrackedFs,
  folder: string,
): { name?: string; exports?: unknown } {
  const path = posix.join(folder, "package.json");
  const text = fs.text(path);
  return (text && ts.parseConfigFileTextToJson(path, text).config) || {};
}

/** The nearest folder above a path with a package.json that does more than set `type`. */
export function packageFolderOf(
  fs: TrackedFs,
  path: string,
): string | undefined {
  const folder = posix.dirname(path);
  if (folder === path) return undefined;
  const manifest = fs.text(posix.join(folder, "package.json"));
  return /"(name|main|types|exports)"/.test(manifest ?? "")
    ? folder
    : packageFolderOf(fs, folder);
}

function isInOutput(file: string, configs: ts.ParsedCommandLine[]): boolean {
  // A bundler's output folder is in no tsconfig.
  return configs.some(({ options: { outDir, configFilePath } }) =>
    [outDir, `${posix.dirname(configFilePath as string)}/dist`].some((folder) =>
      file.startsWith(`${folder}/`),
    ),
  );
}

function commonFolder([first = "/", ...others]: string[]): string {
  let folder = posix.dirname(first);
  const isOutside = (file: string) => !file.startsWith(`${folder}/`);
  while (others.some(isOutside) && folder !== posix.dirname(folder))
    folder = posix.dirname(folder);
  return folder;
}
