import { posix } from "node:path";
import { ts } from "ts-morph";
import type { Config } from "../config.js";
import { isInside, toPosix, type Inputs } from "../inputs.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { ImportExtension, Tool } from "../model/tool.js";
import { importExtension } from "./import-style.js";
import { findMarks, MAY_HOLD_TOOLS, type Mark } from "./marks.js";
import { Needs } from "./needs.js";
import { NoteReader } from "./notes.js";
import { isInstalled, NeedsWholeProject, Reading } from "./reading.js";
import { ShapeReader } from "./shapes.js";
import { readTool } from "./tool.js";
import { findFiles, loadProjects, type SourceProject } from "./tsconfig.js";
import { Workspace } from "./workspace.js";
import { SourceFollower } from "./written.js";

export interface Sources {
  tools: Tool[];
  diagnostics: Diagnostic[];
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

const EXTENSIONS = [
  ".ts",
  ".tsx",
  ".mts",
  ".cts",
  ".js",
  ".jsx",
  ".mjs",
  ".cjs",
];

/** Code that changes types declared elsewhere. */
const AUGMENTS_MODULE = /\bdeclare\s+module\s*["']([^"'*]+)["']/g;
const ADDS_GLOBALS =
  /\bdeclare\s+global\b|\/\/\/\s*<reference|^import\s*["'][^."']|^interface\s+(Array|String|Object|JSON|Promise|Date)\b/m;

/** Reads a project's tools. Parsed files are kept, for reading it again. */
export class SourceReader {
  readonly #config: Config;
  readonly #inputs: Inputs;
  readonly #projects: SourceProject[];
  readonly #workspaces = new Map<string, Workspace>();

  constructor(config: Config, inputs: Inputs) {
    this.#config = config;
    this.#inputs = inputs;
    this.#projects = loadProjects(inputs, config.tsconfig);
  }

  /** Takes in the new text of a file that was there before. */
  refresh(file: string): void {
    for (const workspace of this.#workspaces.values()) workspace.refresh(file);
  }

  mayHoldTools(): boolean {
    return this.#projects.some(({ files }) =>
      files.some((file) => this.#mayHoldTools(file)),
    );
  }

  #mayHoldTools(file: string): boolean {
    return MAY_HOLD_TOOLS.test(this.#inputs.text(file) ?? "");
  }

  read({ wholeProgram, onProgress }: ReadOptions): Sources {
    const { root, include, exclude, out } = this.#config;
    const isChosen =
      include || exclude
        ? new Set(
            findFiles(
              this.#inputs,
              toPosix(root),
              EXTENSIONS,
              exclude,
              include ?? ["**/*"],
            ),
          )
        : undefined;
    const listed = new Set(this.#projects.flatMap(({ files }) => files));
    const unlisted = include
      ? [...isChosen!].filter(
          (file) => !listed.has(file) && !/\.[cm]?jsx?$/.test(file),
        )
      : [];
    const claimed = new Set<string>();
    const tools: Tool[] = [];
    const diagnostics: Diagnostic[] = [];
    let home: SourceProject | undefined;

    for (const [i, project] of this.#projects.entries()) {
      const candidates = [
        ...this.#filesOf(project),
        ...(i === 0 ? unlisted : []),
      ];
      const files = candidates
        .filter((file) => !claimed.has(file) && (isChosen?.has(file) ?? true))
        .filter((file) => this.#mayHoldTools(file))
        .sort();
      if (files.length === 0) continue;
      for (const file of files) claimed.add(file);
      onProgress?.(`Reading the tools in ${files.length} files`);
      let found = wholeProgram ? undefined : this.#readNarrowly(project, files);
      if (!found) {
        onProgress?.(
          `Loading all ${project.files.length} files and their packages`,
        );
        found = this.#readWhole(project, files);
      }
      tools.push(...found.tools);
      diagnostics.push(...found.diagnostics);
      const holdsOutput = project.files.some((file) =>
        isInside(posix.dirname(file), out),
      );
      if (!home || holdsOutput) home = project;
    }
    const texts = [...claimed].map((file) => this.#inputs.text(file)!);
    const extension = importExtension(home?.options ?? {}, texts);
    return {
      tools,
      diagnostics,
      tsconfig: home?.tsconfig ?? this.#config.tsconfig,
      extension,
    };
  }

  #filesOf(project: SourceProject): string[] {
    if (!project.listsEntryPoints) return project.files;
    const workspace = this.#workspace(project, false);
    workspace.open(project.files);
    const folder = posix.dirname(project.tsconfig);
    return workspace.program
      .getSourceFiles()
      .filter((file) => !isInstalled(file) && isInside(folder, file.fileName))
      .map(({ fileName }) => fileName)
      .filter((file) => !isInside(this.#config.out, file));
  }

  #workspace(project: SourceProject, narrow: boolean): Workspace {
    const key = `${narrow} ${project.tsconfig}`;
    if (!this.#workspaces.has(key))
      this.#workspaces.set(key, new Workspace(project, this.#inputs, narrow));
    return this.#workspaces.get(key)!;
  }

  #readWhole(
    project: SourceProject,
    files: string[],
  ): Pick<Sources, "tools" | "diagnostics"> {
    const workspace = this.#workspace(project, false);
    workspace.open([...project.files, ...files]);
    const reading = new Reading(workspace.program);
    return this.#readMarks(reading, marksIn(reading, files));
  }

  /** Gives nothing unless reading the whole project would give the same. */
  #readNarrowly(
    project: SourceProject,
    files: string[],
  ): Pick<Sources, "tools" | "diagnostics"> | undefined {
    if (project.listsEntryPoints) return undefined;
    const workspace = this.#workspace(project, true);
    let addsGlobals = false;
    for (const file of project.files) {
      const text = this.#inputs.text(file) ?? "";
      addsGlobals ||= ADDS_GLOBALS.test(text);
      for (const [, name] of text.matchAll(AUGMENTS_MODULE))
        if (
          workspace.owns(workspace.resolve(name!, file)?.resolvedFileName ?? "")
        )
          return undefined;
    }
    try {
      for (let wanted: Iterable<string> = files; ;) {
        workspace.open(wanted);
        const reading = new Reading(workspace.program);
        const marks = marksIn(reading, files);
        const needs = new Needs(reading, workspace, marks);
        if (needs.infers && addsGlobals) return undefined;
        if (needs.files.size === 0) return this.#readMarks(reading, marks);
        wanted = needs.files;
      }
    } catch (error) {
      if (error instanceof NeedsWholeProject) return undefined;
      throw error;
    }
  }

  #readMarks(
    reading: Reading,
    marks: Mark[],
  ): Pick<Sources, "tools" | "diagnostics"> {
    const notes = new NoteReader(reading);
    const source = new SourceFollower(reading, notes);
    const readers = {
      arguments: new ShapeReader(reading, notes, source, false),
      results: new ShapeReader(reading, notes, source, true),
    };
    const tools = marks.flatMap(
      (mark) => readTool(readers, mark, this.#config.naming) ?? [],
    );
    const broken = syntaxErrors(reading);
    // What else is found in a file that does not parse is mostly noise.
    const files = new Set(broken.map(({ at }) => at!.file));
    const others = reading.diagnostics.filter(
      ({ at }) => !files.has(at?.file ?? ""),
    );
    return { tools, diagnostics: [...broken, ...others] };
  }
}

function marksIn(reading: Reading, files: string[]): Mark[] {
  return files.flatMap((path) => {
    const file = reading.program.getSourceFile(path)!;
    reading.touched.add(file);
    return findMarks(reading, file);
  });
}

function syntaxErrors(reading: Reading): Diagnostic[] {
  return [...reading.touched].flatMap((file) =>
    reading.program
      .getSyntacticDiagnostics(file)
      .slice(0, 3)
      .map(({ messageText, start }): Diagnostic => ({
        severity: "error",
        message: `Syntax error: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
        at: reading.positionOf(file, start),
      })),
  );
}
