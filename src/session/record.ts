import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { ProjectFlags } from "../config.js";
import { PACKAGE_ROOT } from "../support/package.js";
import { digest, type TrackedFs } from "../support/tracked-fs.js";
import { readCache, writeCache } from "./cache.js";
import { changesSince, takeSnapshot, type Snapshot } from "./snapshot.js";

export interface Recorded<Result> {
  snapshot: Snapshot;
  result: Result;
}

/** A run's result, kept beside all that it read. While that holds, no run is needed. */
export class RunRecord<Result> {
  readonly #packages: string;
  readonly #path: string;

  constructor(
    purpose: string,
    { cwd = ".", project, out, providers }: ProjectFlags,
  ) {
    // The folder and our own location are in the key, since records hold absolute paths.
    const place = [resolve(cwd), import.meta.dirname];
    const key = digest(JSON.stringify([place, project, out, providers]));
    this.#packages = resolve(cwd, "node_modules");
    this.#path = join(this.#packages, `.cache/toolwright/${purpose}-${key}`);
  }

  /** The last run, if nothing that it depended on has changed. */
  current(): Recorded<Result> | undefined {
    const saved = readCache<Recorded<Result>>(this.#path);
    // An earlier release may have written it.
    if (!saved?.snapshot) return undefined;
    return changesSince(saved.snapshot).length === 0 ? saved : undefined;
  }

  /** Call before the run: a `node_modules` that appeared after it would outdate the record. */
  makeRoom(): void {
    writeCache(this.#path);
  }

  async save(fs: TrackedFs, result: Result): Promise<void> {
    if (!existsSync(this.#packages)) return;
    // The entry point names the rest of our code by its content.
    fs.text(join(import.meta.dirname, "cli.js"));
    fs.text(join(PACKAGE_ROOT, "package.json"));
    const { templateFiles } = await import("../emit/modules/templates.js");
    for (const path of [...templateFiles().values()].flat()) fs.text(path);
    const saved: Recorded<Result> = { snapshot: takeSnapshot(fs), result };
    writeCache(this.#path, saved);
  }
}
