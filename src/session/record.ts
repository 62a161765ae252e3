import { join } from "node:path";
import type { ProjectFlags } from "../config.js";
import { templateFiles } from "../emit/modules/templates.js";
import type { Generation } from "../generate.js";
import { digest, TrackedFs, type Observation } from "../support/tracked-fs.js";
import { PACKAGE_ROOT } from "../support/package.js";
import { readJsonCache, writeCache, writeJsonCache } from "./cache.js";

interface Saved<Result> {
  out: string;
  observations: Observation[];
  result: Result;
}

/** A run's result, kept beside all that it read. While that holds, no run is needed. */
export class RunRecord<Result> {
  readonly #path: string;

  constructor(purpose: string, { project, out, providers }: ProjectFlags) {
    // The folder and our own location are in the key, since records hold absolute paths.
    const place = [process.cwd(), import.meta.dirname];
    const key = digest(JSON.stringify([place, project, out, providers]));
    this.#path = `node_modules/.cache/toolwright/${purpose}-${key}`;
  }

  /** The last run's result, if nothing that it read has changed. */
  current(): Result | undefined {
    const saved = readJsonCache<Saved<Result>>(this.#path);
    if (!saved) return undefined;
    const disk = new TrackedFs();
    disk.out = saved.out;
    const holds = saved.observations.every((each) => disk.stillHolds(each));
    return holds ? saved.result : undefined;
  }

  /** Call before the run: a `node_modules` that appeared after it would outdate the record. */
  makeRoom(): void {
    writeCache(this.#path);
  }

  save(inputs: TrackedFs, { out }: Generation, result: Result): void {
    // The entry point names the rest of our code by its content.
    inputs.text(join(import.meta.dirname, "cli.js"));
    inputs.text(join(PACKAGE_ROOT, "package.json"));
    for (const path of [...templateFiles().values()].flat()) inputs.text(path);
    const observations = inputs.observations();
    const saved: Saved<Result> = { out, observations, result };
    writeJsonCache(this.#path, saved);
  }
}
