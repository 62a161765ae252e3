import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { loadConfig, type ProjectFlags } from "../config.js";
import type { Generation, OpenProject, Steps } from "../generate.js";
import {
  digest,
  type Observation,
  type TrackedFs,
} from "../support/tracked-fs.js";
import { startFormatter, type ClosableFormatter } from "./format-thread.js";
import type { Build } from "./last-build.js";
import { outputFilesIn } from "./output.js";
import { observeSettings, type Settings } from "./prettier-settings.js";

/** The compiler and Prettier, as loaded for one config. They outlast edits to sources only. */
export class LoadedProject {
  readonly fs: TrackedFs;
  readonly #project: OpenProject;
  readonly #settings: Settings;
  readonly #formatter: ClosableFormatter;

  static async load(
    flags: ProjectFlags,
    fs: TrackedFs,
  ): Promise<LoadedProject> {
    const config = loadConfig(flags, fs);
    const settings = observeSettings(fs, config.out);
    // Started first, so that it works while the compiler loads.
    const formatter = startFormatter(config, settings.kind);
    try {
      const { openProject } = await import("../generate.js");
      return new LoadedProject(
        fs,
        openProject(config, fs),
        settings,
        formatter,
      );
    } catch (error) {
      await formatter.close();
      throw error;
    }
  }

  private constructor(
    fs: TrackedFs,
    project: OpenProject,
    settings: Settings,
    formatter: ClosableFormatter,
  ) {
    this.fs = fs;
    this.#project = project;
    this.#settings = settings;
    this.#formatter = formatter;
  }

  /** Takes in changes, and says so, if all of them are edits to source files. */
  refresh(changes: Observation[]): boolean {
    const isSourceEdit = ([operation, path, before]: Observation) =>
      (operation === "text" || operation === "outline") &&
      /\.[cm]?[jt]sx?$/.test(path) &&
      !this.#settings.files.has(path) &&
      before !== null &&
      existsSync(path);
    if (!changes.every(isSourceEdit)) return false;
    this.#project.reader.refresh([...new Set(changes.map(([, path]) => path))]);
    return true;
  }

  async generate(steps: Steps): Promise<Generation> {
    const { runPasses } = await import("../generate.js");
    return runPasses(this.#project, { ...steps, formatter: this.#formatter });
  }

  /** What to record of a generation that is on the disk, if a record could be trusted. */
  async describe({
    files,
    diagnostics,
    out,
    tools,
    answers,
  }: Generation): Promise<Build | undefined> {
    const options = await this.#formatter.optionsFor(
      files.map(({ path }) => join(out, path)),
    );
    // What a plugin does may change with nothing that we could see.
    if (options.some(({ plugins }) => plugins)) return undefined;
    const { resolve } = createRequire(import.meta.filename);
    this.fs.text(resolve("prettier/package.json"));
    return {
      out,
      tools: tools.length,
      answers: answers.length,
      warnings: diagnostics,
      outputs: files.map(({ path, text }) => [path, digest(text)]),
      present: outputFilesIn(out),
      options: this.#settings.kind === "computed" ? options : undefined,
    };
  }

  close(): Promise<void> {
    return this.#formatter.close();
  }
}
