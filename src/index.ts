import type { ProjectFlags } from "./config.js";
import type { Diagnostic } from "./model/diagnostic.js";

export type { Diagnostic, Position } from "./model/diagnostic.js";
export {
  Session,
  type SessionOptions,
  type SessionResult,
} from "./session/session.js";
export type { WatchList } from "./session/snapshot.js";
export type GenerateOptions = ProjectFlags;

export interface GenerateResult {
  /** Paths are relative to `out`. Empty when any diagnostic is an error. */
  files: { path: string; text: string }[];
  diagnostics: Diagnostic[];
  /** The absolute path of the folder that the files belong in. */
  out: string;
}

/** Reads a project's tools and gives the files for them. Writes nothing. */
export async function generate(
  options: GenerateOptions = {},
): Promise<GenerateResult> {
  const { generate: generateAll } = await import("./generate.js");
  const { files, diagnostics, out } = await generateAll(options);
  return { files, diagnostics, out };
}
