import { dirname, relative, resolve } from "node:path";
import { ts } from "ts-morph";
import { isInside, toPosix, type TrackedFs } from "../../support/tracked-fs.js";
import { DiagnosticError, positionsIn } from "../../model/diagnostic.js";
import { matchFiles } from "./compiler-internals.js";

/** One tsconfig that lists files. */
export interface SourceProject {
  tsconfig: string;
  options: ts.CompilerOptions;
  files: string[];
  /** The tsconfig names entry points only, and their imports are the rest. */
  listsEntryPoints: boolean;
  /** The sources of referenced projects, by the declaration file built of each. */
  referencedSources: Map<string, string>;
}

/** Complaints about options, which other compiler versions may well know. */
const TOLERATED = new Set([5023, 5024, 5025, 6046, 18002, 18003]);

export function findFiles(
  inputs: TrackedFs,
  folder: string,
  extensions: readonly string[],
  exclude: readonly string[] | undefined,
  include: readonly string[] | undefined,
): string[] {
  const list = (path: string) => inputs.listing(path);
  const real = (path: string) => inputs.realPath(path);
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
  ).filter((file) => !isInside(inputs.out!, file));
}

/** The tsconfig itself or, if it only refers to others, each of those. */
export function loadProjects(
  inputs: TrackedFs,
  tsconfig: string,
): SourceProject[] {
  const parsed = new Map<string, ts.ParsedCommandLine>();
  const load = (path: string): ts.ParsedCommandLine => {
    if (!parsed.has(path)) parsed.set(path, parseConfig(inputs, path));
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
    projects.push({
      tsconfig: path,
      options,
      files: fileNames.filter((file) => !isInside(inputs.out!, file)),
      listsEntryPoints: "files" in raw && !raw.include?.length,
      referencedSources: new Map(
        [...referenced].map(load).flatMap(declarationsOf),
      ),
    });
  }
  return projects;
}

function declarationsOf(config: ts.ParsedCommandLine): [string, string][] {
  return config.fileNames.flatMap((source) =>
    ts
      .getOutputFileNames(config, source, false)
      .filter((output) => /\.d\.[cm]?ts$/.test(output))
      .map((output): [string, string] => [output, source]),
  );
}

function parseConfig(inputs: TrackedFs, path: string): ts.ParsedCommandLine {
  const text = inputs.text(path);
  if (text === undefined)
    throw new DiagnosticError({
      message: `There is no tsconfig at ${relative(".", path)}.`,
      fix: 'Name one with --project, or with "tsconfig" in toolwright.config.json.',
    });
  const host: ts.ParseConfigHost = {
    useCaseSensitiveFileNames: true,
    fileExists: (file) => inputs.kind(file) === "file",
    readFile: (file) => inputs.text(file),
    realpath: (file) => inputs.realPath(file),
    readDirectory: (folder, extensions, exclude, include) =>
      findFiles(inputs, folder, extensions, exclude, include),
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
