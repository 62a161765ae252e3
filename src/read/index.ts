import { posix } from "node:path";
import type { Config } from "../config.js";
import { isInside, toPosix, type TrackedFs } from "../support/tracked-fs.js";
import type { ImportExtension } from "../model/tool.js";
import { importExtension } from "./program/import-style.js";
import { marksIn, MAY_HOLD_TOOLS } from "./tools/declarations.js";
import { NarrowReader } from "./program/narrow.js";
import { readMarks, type Found } from "./read-declarations.js";
import { isInstalled, ReadContext } from "./read-context.js";
import {
  findFiles,
  loadProjects,
  type SourceProject,
} from "./program/tsconfig.js";
import { Workspace } from "./program/workspace.js";

export interface Sources extends Found {
  /** The tsconfig that the output will be compiled under. */
  tsconfig: string;
  extension: ImportExtension;
}

export interface ReadOptions {
  /** Loads every file of the project, not only those that signatures need. */
  wholeProgram?: boolean;
  /** Told of each step that may take a while. */
  onProgress?(step: string): void;
}

const EXTENSIONS = ".ts .tsx .mts .cts .js .jsx .mjs .cjs".split(" ");

/** Reads a project's tools. Parsed files are kept, for reading it again. */
export class SourceReader {
  readonly #config: Config;
  readonly #inputs: TrackedFs;
  readonly #projects: SourceProject[];
  readonly #narrow = new Map<SourceProject, NarrowReader>();
  readonly #whole = new Map<SourceProject, Workspace>();

  constructor(config: Config, inputs: TrackedFs) {
    this.#config = config;
    this.#inputs = inputs;
    this.#projects = loadProjects(inputs, config.tsconfig);
  }

  /** Takes in the new text of a file that was there before. */
  refresh(file: string): void {
    for (const each of [...this.#narrow.values(), ...this.#whole.values()])
      each.refresh(file);
  }

  /** The files that mention `@tool`, each under the first project that lists it. */
  toolFiles(): Map<SourceProject, string[]> {
    const { root, include, exclude } = this.#config;
    const chosen =
      (include || exclude) &&
      findFiles(
        this.#inputs,
        toPosix(root),
        EXTENSIONS,
        exclude,
        include ?? ["**/*"],
      );
    const listed = this.#projects.map((project) => this.#filesOf(project));
    const unclaimed = new Set(chosen ?? listed.flat());
    const own = listed.map((files) =>
      files.filter((file) => unclaimed.delete(file)),
    );
    // `include` may name TypeScript files that no tsconfig lists.
    if (include)
      own[0]?.push(...[...unclaimed].filter((file) => /tsx?$/.test(file)));
    const mentionsTag = (file: string) =>
      MAY_HOLD_TOOLS.test(this.#inputs.text(file) ?? "");
    const pairs = this.#projects.map(
      (project, i) =>
        [project, own[i]!.filter(mentionsTag).toSorted()] as const,
    );
    return new Map(pairs.filter(([, files]) => files.length > 0));
  }

  read(options: ReadOptions): Sources {
    const toolFiles = this.toolFiles();
    const found = Array.from(toolFiles, ([project, files]) =>
      this.#readProject(project, files, options),
    );
    const projects = [...toolFiles.keys()];
    const holdsOutput = ({ files }: SourceProject) =>
      files.some((file) => isInside(posix.dirname(file), this.#config.out));
    const home = projects.findLast(holdsOutput) ?? projects[0];
    const texts = [...toolFiles.values()]
      .flat()
      .map((file) => this.#inputs.text(file)!);
    return {
      tools: found.flatMap(({ tools }) => tools),
      diagnostics: found.flatMap(({ diagnostics }) => diagnostics),
      tsconfig: home?.tsconfig ?? this.#config.tsconfig,
      extension: importExtension(home?.options ?? {}, texts),
    };
  }

  #readProject(
    project: SourceProject,
    files: string[],
    { wholeProgram, onProgress }: ReadOptions,
  ): Found {
    const { naming } = this.#config;
    if (!wholeProgram && !project.listsEntryPoints) {
      onProgress?.(`Reading the tools in ${files.length} files`);
      if (!this.#narrow.has(project))
        this.#narrow.set(
          project,
          new NarrowReader(project, this.#inputs, naming),
        );
      const found = this.#narrow.get(project)!.read(files);
      if (found) return found;
    }
    onProgress?.(
      `Loading all ${project.files.length} files and their packages`,
    );
    const reading = new ReadContext(this.#open(project, files).program);
    return readMarks(reading, marksIn(reading, files), naming);
  }

  #open(project: SourceProject, more: string[]): Workspace {
    if (!this.#whole.has(project))
      this.#whole.set(project, new Workspace(project, this.#inputs, false));
    const workspace = this.#whole.get(project)!;
    workspace.open([...project.files, ...more]);
    return workspace;
  }

  #filesOf(project: SourceProject): string[] {
    if (!project.listsEntryPoints) return project.files;
    const folder = posix.dirname(project.tsconfig);
    return this.#open(project, [])
      .program.getSourceFiles()
      .filter((file) => !isInstalled(file))
      .map(({ fileName }) => fileName)
      .filter(
        (file) => isInside(folder, file) && !isInside(this.#config.out, file),
      );
  }
}
