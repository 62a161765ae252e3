import { dirname, relative, resolve } from "node:path";
import { ts } from "ts-morph";
import { isInside, toPosix, type TrackedFs } from "../../support/tracked-fs.js";
import { SourceSet, type Alias } from "../../support/source-set.js";
import { DiagnosticError, positionsIn } from "../../model/diagnostic.js";
import { matchFiles, pathsBase } from "./compiler-internals.js";

/** One tsconfig that lists files. */
export interface SourceProject {
  tsconfig: string;
  options: ts.CompilerOptions;
  sources: SourceSet;
  /** The tsconfig names entry points only, and their imports are the rest. */
  listsEntryPoints: boolean;
  /** The projects that it refers to, directly or not. */
  references: ts.ParsedCommandLine[];
}

/** Complaints about options, which other compiler versions may well know. */
const TOLERATED = new Set([5023, 5024, 5025, 6046, 18002, 18003]);

export function findFiles(
  fs: TrackedFs,
  folder: string,
  extensions: readonly string[],
  exclude: readonly string[] | undefined,
  include: readonly string[] | undefined,
): string[] {
  const list = (path: string) => fs.listing(path);
  const real = (path: string) => fs.realPath(path);
  return matchFiles(
    folder,
    extensions,
    exclude,
    include,
    true,
    folder,
    undefined,
    list,
    real,
  ).filter((file) => !isInside(fs.out!, file));
}

/** The tsconfig itself or, if it only refers to others, each of those. */
export function loadProjects(fs: TrackedFs, tsconfig: string): SourceProject[] {
  const parsed = new Map<string, ts.ParsedCommandLine>();
  const load = (path: string): ts.ParsedCommandLine => {
    if (!parsed.has(path)) parsed.set(path, parseConfig(fs, path));
    return parsed.get(path)!;
  };
  const referencesOf = (path: string): string[] =>
    (load(path).projectReferences ?? []).map(ts.resolveProjectReferencePath);

  const projects: SourceProject[] = [];
  const queue = new Set([toPosix(tsconfig)]);
  for (const path of queue) {
    const { options, fileNames, raw } = load(path);
    if (fileNames.length === 0) {
      for (const reference of referencesOf(path)) queue.add(reference);
      continue;
    }
    const referenced = new Set(referencesOf(path));
    for (const next of referenced)
      for (const reference of referencesOf(next)) referenced.add(reference);
    const sources = new SourceSet(
      fileNames.filter((file) => !isInside(fs.out!, file)),
      aliasesOf(options),
    );
    fs.sourceSets.push(sources);
    projects.push({
      tsconfig: path,
      options,
      sources,
      listsEntryPoints: "files" in raw && !raw.include?.length,
      references: [...referenced].map(load),
    });
  }
  return projects;
}

function aliasesOf(options: ts.CompilerOptions): Alias[] {
  return Object.entries(options.paths ?? {}).flatMap(([pattern, [target]]) => {
    if (!pattern.endsWith("*") || !target?.endsWith("*")) return [];
    const path = toPosix(resolve(pathsBase(options), target));
    return [[pattern.slice(0, -1), path.slice(0, -1)] satisfies Alias];
  });
}

export function parseConfig(fs: TrackedFs, path: string): ts.ParsedCommandLine {
  const text = fs.text(path);
  if (text === undefined)
    throw new DiagnosticError({
      message: `There is no tsconfig at ${relative(".", path)}.`,
      fix: 'Name one with --project, or with "tsconfig" in toolwright.config.json.',
    });
  const host: ts.ParseConfigHost = {
    useCaseSensitiveFileNames: true,
    fileExists: (file) => fs.kind(file) === "file",
    readFile: (file) => fs.text(file),
    realpath: (file) => fs.realPath(file),
    readDirectory: (folder, extensions, exclude, include) =>
      findFiles(fs, folder, extensions, exclude, include),
  };
  const source = ts.parseJsonText(path, text);
  const config = ts.parseJsonSourceFileConfigFileContent(
    source,
    host,
    dirname(path),
    undefined,
    path,
  );
  const errors = ts
    .getConfigFileParsingDiagnostics(config)
    .filter(({ code }) => !TOLERATED.has(code));
  if (errors.length === 0) return config;
  throw new DiagnosticError(
    ...errors.map(({ messageText, file = source, start = 0 }) => ({
      message: ts.flattenDiagnosticMessageText(messageText, " "),
      at: positionsIn(resolve(file.fileName), file.text)(start),
    })),
  );
}
