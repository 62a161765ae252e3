import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Options } from "prettier";
import type { ProjectFlags } from "../config.js";
import { digest } from "../support/tracked-fs.js";
import type { Diagnostic } from "../model/diagnostic.js";
import { outputFilesIn } from "./output.js";
import { RunRecord, type Recorded } from "./record.js";

/** What a successful `generate` wrote and said. */
export interface Build {
  out: string;
  tools: number;
  answers: number;
  warnings: Diagnostic[];
  outputs: [path: string, digest: string][];
  /** The output folder's files, any of the user's own included. */
  present: string[];
  /** Prettier's options for each output, where they are computed by code. */
  options: Options[] | undefined;
}

export const buildRecord = (flags: ProjectFlags): RunRecord<Build> =>
  new RunRecord("build", flags);

/** The last build, if nothing that it read or wrote has changed since. */
export async function lastBuild(
  flags: ProjectFlags,
): Promise<Recorded<Build> | undefined> {
  const build = buildRecord(flags).current();
  if (!build) return undefined;
  const { out, outputs, present, options } = build.result;
  const found = outputFilesIn(out);
  const isIntact =
    found.join() === present.join() &&
    outputs.every(
      ([path, expected]) =>
        found.includes(path) &&
        digest(readFileSync(join(out, path))) === expected,
    );
  if (!isIntact || !options) return isIntact ? build : undefined;

  const { localFormatter } = await import("../emit/print/prettier.js");
  const now = await localFormatter
    .optionsFor(outputs.map(([path]) => join(out, path)))
    .catch(() => undefined);
  return JSON.stringify(now) === JSON.stringify(options) ? build : undefined;
}
