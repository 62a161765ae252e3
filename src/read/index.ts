import { posix } from "node:path";
import type { Config } from "../config.js";
import { placeOf, type Diagnostic } from "../model/diagnostic.js";
import type { ImportExtension } from "../model/tool.js";
import { isInside, toPosix, type TrackedFs } from "../support/tracked-fs.js";
import type { Outline } from "../support/outline.js";
import { findSubclassGuards } from "./comments/subclass-guards.js";
import { findUnusedGuards } from "./comments/unused-guards.js";
import { checkImportPaths, importExtension } from "./program/import-style.js";
import { findFiles, loadProjects } from "./program/tsconfig.js";
import { ProjectReader } from "./project-reader.js";
import type { Found } from "./read-declarations.js";

export interface Sources extends Found {
  /** The tsconfig that the output will be compiled under. */
  tsconfig: string;
  extension: ImportExtension;
}

export interface ReadOptions {
  /** Loads every file of the project, not only those that the checker needs. */
  wholeProgram?: boolean;
  /** Told of each step that may take a while. */
  onProgress?(step: string): void;
  /** Told what was opened and why, a line at a time. */
  onDetail?(line: string): void;
}

const EXTENSIONS = ".ts .tsx .mts .cts .js .jsx .mjs .cjs".split(" ");

/** Reads a project's tools. Parsed files are kept, for reading it again. */
export class SourceReader {
  readonly #config: Config;
  readonly #fs: TrackedFs;
  readonly #readers: ProjectReader[];

  constructor(config: Config, fs: TrackedFs) {
    this.#config = config;
    this.#fs = fs;
    this.#readers = loadProjects(fs, config.tsconfig).map(
      (project) => new ProjectReader(project, config, fs),
    );
  }

  /** Takes in the new text of source files that were there before. */
  refresh(files: string[]): void {
    const outlines = () =>
      JSON.stringify(files.map((file) => this.#fs.outline(file)));
    const before = outlines();
    for (const file of files) this.#fs.forget(file);
    const hasNewOutlines = outlines() !== before;
    for (const reader of this.#readers) reader.refresh(files, hasNewOutlines);
  }

  /** The files that are searched for tools, each under the first project that lists it. */
  searchedFiles(): string[][] {
    const { root, include, exclude } = this.#config;
    const chosen =
      (include || exclude) &&
      findFiles(
        this.#fs,
        toPosix(root),
        EXTENSIONS,
        exclude,
        include ?? ["**/*"],
      );
    const listed = this.#readers.map((reader) => reader.files());
    const unclaimed = new Set(chosen ?? listed.flat());
    const own = listed.map((files) =>
      files.filter((file) => unclaimed.delete(file)),
    );
    // `include` may name TypeScript files that no tsconfig lists.
    if (include)
      own[0]?.push(...[...unclaimed].filter((file) => /tsx?$/.test(file)));
    return own;
  }

  /** The files that mention `@tool` or `@answer`, by the reader of their project. */
  toolFiles(): Map<ProjectReader, string[]> {
    const pairs = this.searchedFiles().map((files, i) => {
      const marked = files.filter(
        (file) => this.#fs.outline(file)?.mentionsTools,
      );
      return [this.#readers[i]!, marked.sort()] as const;
    });
    return new Map(pairs.filter(([, files]) => files.length > 0));
  }

  read({ wholeProgram, onProgress, onDetail }: ReadOptions): Sources {
    const toolFiles = this.toolFiles();
    const found = Array.from(toolFiles, ([reader, files]) => {
      onProgress?.(`Reading the tools in ${files.length} files`);
      return wholeProgram
        ? reader.readWholeProgram(files)
        : reader.read(files, onDetail);
    });
    const readers = [...toolFiles.keys()];
    const holdsOutput = ({ project }: ProjectReader) =>
      project.sources.files.some((file) =>
        isInside(posix.dirname(file), this.#config.out),
      );
    const home = readers.findLast(holdsOutput) ?? readers[0];
    const imports = [...toolFiles.values()]
      .flat()
      .flatMap((file) => this.#fs.outline(file)!.imports);
    const tools = found.flatMap((each) => each.tools);
    const answers = found.flatMap((each) => each.answers);
    const diagnostics = found.flatMap((each) => each.diagnostics);
    const extension = home ? importExtension(home.resolver, imports) : ".js";
    if (home)
      diagnostics.push(...checkImportPaths(home.resolver, extension, tools));
    return {
      tools,
      answers,
      diagnostics: [
        ...diagnostics,
        ...this.#unusedGuards({ tools, diagnostics }),
      ],
      tsconfig: home?.project.tsconfig ?? this.#config.tsconfig,
      extension,
    };
  }

  #unusedGuards({ tools, diagnostics }: Omit<Found, "answers">): Diagnostic[] {
    // In a file with errors, a guard may be for a tool that could not be read.
    const broken = new Set(
      diagnostics.map(({ severity, at }) => severity === "error" && at?.file),
    );
    const files = this.searchedFiles()
      .flat()
      .filter((file) => !broken.has(file));
    const textsWhere = (test: (outline?: Outline) => unknown) =>
      new Map(
        files
          .filter((file) => test(this.#fs.outline(file)))
          .map((file) => [file, this.#fs.text(file)!]),
      );
    const inSubclasses = findSubclassGuards(
      (base) => textsWhere((outline) => outline?.bases?.includes(base)),
      tools,
    );
    const reported = new Set(inSubclasses.map(({ at }) => placeOf(at!)));
    return [
      ...inSubclasses,
      ...findUnusedGuards(
        textsWhere((outline) => outline?.mentionsGuards),
        tools,
      ).filter(({ at }) => !reported.has(placeOf(at!))),
    ];
  }
}
