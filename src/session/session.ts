import type { ProjectFlags } from "../config.js";
import {
  DiagnosticError,
  hasErrors,
  type Diagnostic,
} from "../model/diagnostic.js";
import { TrackedFs, type Observation } from "../support/tracked-fs.js";
import { buildRecord, lastBuild } from "./last-build.js";
import type { LoadedProject } from "./loaded-project.js";
import { applyDifferences, compareOutput, outputStamp } from "./output.js";
import {
  changesSince,
  takeSnapshot,
  watchListOf,
  type Snapshot,
  type WatchList,
} from "./snapshot.js";

export interface SessionOptions extends ProjectFlags {
  /** False loads the compiler even if nothing has changed since the last process, and keeps no record. */
  cache?: boolean | undefined;
  /** Told of each step that may take a while. */
  onProgress?(step: string): void;
  /** Told what was opened and why, a line at a time. */
  onDetail?(line: string): void;
}

export interface SessionResult {
  /** If any is an error, the output was left as it was. */
  diagnostics: Diagnostic[];
  /** The absolute path of the output folder. Empty if the config cannot be read. */
  out: string;
  /** How many tools and answers there are. */
  tools: number;
  answers: number;
  /** The files that were out of date, by their paths from `out`. */
  changed: {
    path: string;
    state: "missing" | "stale" | "left over" | "other line ends";
  }[];
}

/** A project that is generated again and again, each time with the least work. */
export class Session {
  readonly #options: SessionOptions;
  #loaded: LoadedProject | undefined;
  #last:
    | { snapshot: () => Snapshot; result: SessionResult; stamp: string }
    | undefined;
  /** Whether the last run left the output as it should be. */
  #isWritten = false;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(options: SessionOptions = {}) {
    this.#options = options;
  }

  /** Brings the output up to date. It finds out for itself what has changed. */
  generate(): Promise<SessionResult> {
    return this.#inTurn(() => this.#run(true));
  }

  /** Tells what `generate` would change. */
  check(): Promise<SessionResult> {
    return this.#inTurn(() => this.#run(false));
  }

  /** Whether anything that the last run depended on or wrote has changed since. */
  hasChanges(): boolean {
    return !this.#isOutputIntact() || this.#changes().length > 0;
  }

  /** The absolute paths that the last run depended on, also if it failed. */
  watchList(): WatchList {
    return watchListOf(this.#last?.snapshot().observations ?? []);
  }

  /** Frees the compiler, and ends the thread that Prettier may be running on. */
  close(): Promise<void> {
    return this.#inTurn(() => this.#unload());
  }

  async #run(writes: boolean): Promise<SessionResult> {
    const { cache = true } = this.#options;
    const changes = this.#changes();
    const last = this.#last?.result;
    if (
      last &&
      this.#isWritten &&
      changes.length === 0 &&
      this.#isOutputIntact()
    )
      return { ...last, changed: [] };

    const recorded = cache && !last && (await lastBuild(this.#options));
    if (recorded) {
      const { warnings, out, tools, answers } = recorded.result;
      this.#isWritten = true;
      return this.#keep(() => recorded.snapshot, {
        diagnostics: warnings,
        out,
        tools,
        answers,
        changed: [],
      });
    }

    if (!this.#loaded?.refresh(changes)) await this.#unload();
    const fs = this.#loaded?.fs ?? new TrackedFs();
    const failed = { out: "", tools: 0, answers: 0, changed: [] };
    let result: SessionResult = { ...failed, diagnostics: [] };
    this.#isWritten = false;
    try {
      result = await this.#compile(fs, writes);
    } catch (error) {
      // It may have stopped halfway through anything.
      await this.#unload();
      if (!(error instanceof DiagnosticError)) throw error;
      result = { ...failed, out: fs.out ?? "", diagnostics: error.diagnostics };
    } finally {
      let snapshot: Snapshot | undefined;
      this.#keep(() => (snapshot ??= takeSnapshot(fs)), result);
    }
    return result;
  }

  async #compile(fs: TrackedFs, writes: boolean): Promise<SessionResult> {
    const { cache = true, onProgress, onDetail } = this.#options;
    const record = cache ? buildRecord(this.#options) : undefined;
    if (writes) record?.makeRoom();
    const { LoadedProject } = await import("./loaded-project.js");
    const loaded = (this.#loaded ??= await LoadedProject.load(
      this.#options,
      fs,
    ));
    const generation = await loaded.generate({ onProgress, onDetail });
    const { files, diagnostics, out, tools, answers } = generation;
    const result = {
      diagnostics,
      out,
      tools: tools.length,
      answers: answers.length,
      changed: [],
    };
    if (hasErrors(diagnostics)) return result;

    const differences = compareOutput(out, files);
    if (writes) applyDifferences(out, differences);
    this.#isWritten = writes || differences.length === 0;
    const build =
      record && this.#isWritten && (await loaded.describe(generation));
    if (build) await record.save(fs, build);
    return {
      ...result,
      changed: differences.map(({ path, state }) => ({ path, state })),
    };
  }

  #keep(snapshot: () => Snapshot, result: SessionResult): SessionResult {
    this.#last = {
      snapshot,
      result,
      stamp: result.out && outputStamp(result.out),
    };
    return result;
  }

  #changes(): Observation[] {
    return this.#last ? changesSince(this.#last.snapshot()) : [];
  }

  #isOutputIntact(): boolean {
    if (!this.#last) return false;
    const { result, stamp } = this.#last;
    return stamp === (result.out && outputStamp(result.out));
  }

  async #unload(): Promise<void> {
    const loaded = this.#loaded;
    this.#loaded = undefined;
    await loaded?.close();
  }

  /** A bundler may ask twice at once. */
  #inTurn<T>(step: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(step);
    this.#queue = result.catch(() => {});
    return result;
  }
}
