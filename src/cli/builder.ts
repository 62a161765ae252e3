import { createRequire } from "node:module";
import { join } from "node:path";
import { loadConfig, type ProjectFlags } from "../config.js";
import type { Generation, Session } from "../generate.js";
import { digest, TrackedFs } from "../support/tracked-fs.js";
import { hasErrors } from "../model/diagnostic.js";
import {
  startFormatter,
  type ClosableFormatter,
} from "../session/format-thread.js";
import {
  applyDifferences,
  compareOutput,
  outputFilesIn,
} from "../session/output.js";
import {
  observeSettings,
  type SettingsKind,
} from "../session/prettier-settings.js";
import { buildRecord } from "../session/last-build.js";
import { inOneBatch } from "../support/replace-file.js";
import {
  printDiagnostics,
  printOutcome,
  showProgress,
  shownPath,
} from "./report.js";

export type Mode = "generate" | "check";

/** Generates or checks one project, keeping what it loaded for the next run. */
export class Builder {
  readonly inputs = new TrackedFs();
  readonly #mode: Mode;
  readonly #flags: ProjectFlags;
  #session: Session | undefined;
  #formatter: ClosableFormatter | undefined;
  #settings: SettingsKind = "none";

  constructor(mode: Mode, flags: ProjectFlags) {
    this.#mode = mode;
    this.#flags = flags;
  }

  /** Gives the exit status. */
  async run({ keepsRecord } = { keepsRecord: true }): Promise<number> {
    const generation = await this.#generate().finally(() => showProgress(""));
    const { files, diagnostics, out, tools } = generation;
    printDiagnostics(diagnostics);
    if (hasErrors(diagnostics)) return 1;

    const differences = compareOutput(out, files);
    if (this.#mode === "generate") {
      inOneBatch(() => applyDifferences(out, differences));
      printOutcome(tools.length, out, differences.length);
      if (keepsRecord) await this.#record(generation);
      return 0;
    }
    const drifted = differences.filter(
      ({ state }) => state !== "other line ends",
    );
    for (const { path, state } of drifted)
      console.error(`${state}: ${shownPath(join(out, path))}`);
    if (drifted.length > 0)
      console.error("Run `toolwright` to bring the output up to date.");
    else printOutcome(tools.length, out, 0);
    return drifted.length > 0 ? 1 : 0;
  }

  /** Takes in new text of a source file. Any other change needs a new builder. */
  refresh(file: string): void {
    if (!this.#session) this.inputs.forget(file);
    this.#session?.reader.refresh(file);
  }

  async close(): Promise<void> {
    await this.#formatter?.close();
  }

  async #generate(): Promise<Generation> {
    const config =
      this.#session?.config ?? loadConfig(this.#flags, this.inputs);
    if (!this.#formatter) {
      this.#settings = observeSettings(this.inputs, config.out);
      this.#formatter = startFormatter(config, this.#settings);
    }
    if (this.#mode === "generate") buildRecord(this.#flags).makeRoom();
    const { openSession, runPasses } = await import("../generate.js");
    this.#session ??= openSession(config, this.inputs);
    return runPasses(this.#session, {
      formatter: this.#formatter,
      onProgress: showProgress,
    });
  }

  async #record(generation: Generation): Promise<void> {
    const { files, diagnostics, out, tools } = generation;
    const options = await this.#formatter!.optionsFor(
      files.map(({ path }) => join(out, path)),
    );
    // What a plugin does may change with nothing that we could see.
    if (options.some(({ plugins }) => plugins)) return;

    const { resolve } = createRequire(import.meta.filename);
    this.inputs.text(resolve("prettier/package.json"));
    buildRecord(this.#flags).save(this.inputs, generation, {
      out,
      tools: tools.length,
      warnings: diagnostics,
      outputs: files.map(({ path, text }) => [path, digest(text)]),
      present: outputFilesIn(out),
      options: this.#settings === "computed" ? options : undefined,
    });
  }
}
