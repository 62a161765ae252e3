import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Options } from "prettier";
import type { ProjectFlags } from "../../config.js";
import { digest, Inputs, type Observation } from "../../inputs.js";
import type { Diagnostic } from "../../model/diagnostic.js";
import { readCache, readJsonCache } from "./cache.js";
import { sourceFilesIn } from "./output.js";

/** All that a successful run read and wrote. While it holds, no run is needed. */
export interface RunRecord {
  out: string;
  tools: number;
  warnings: Diagnostic[];
  observations: Observation[];
  outputs: [path: string, digest: string][];
  /** The output folder's source files, any of the user's own included. */
  present: string[];
  /** Prettier's options for each output, where they are computed by code. */
  options: Options[] | undefined;
}

export function recordPath({ project, out, providers }: ProjectFlags): string {
  // The folder and our own location are in the key, since records hold absolute paths.
  const key = digest(
    JSON.stringify([
      process.cwd(),
      import.meta.dirname,
      project,
      out,
      providers,
    ]),
  );
  return join("node_modules/.cache/toolwright", `${key}.json`);
}

/** The last run's record, if nothing that it read or wrote has changed since. */
export async function currentRecord(
  flags: ProjectFlags,
): Promise<RunRecord | undefined> {
  const record = readJsonCache<RunRecord>(recordPath(flags));
  if (!record?.observations || !existsSync(record.out)) return undefined;
  const { out, observations, outputs, present, options } = record;
  const inputs = new Inputs();
  inputs.out = out;
  const isIntact =
    observations.every((observation) => inputs.stillHolds(observation)) &&
    sourceFilesIn(out).join() === present.join() &&
    outputs.every(
      ([path, expected]) =>
        digest(readCache(join(out, path)) ?? "") === expected,
    );
  if (!isIntact || !options) return isIntact ? record : undefined;

  const { localFormatter } = await import("../../emit/prettier.js");
  const now = await localFormatter
    .optionsFor(outputs.map(([path]) => join(out, path)))
    .catch(() => undefined);
  return JSON.stringify(now) === JSON.stringify(options) ? record : undefined;
}
