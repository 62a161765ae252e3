import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import type { Config } from "../config.js";
import { localFormatter, type Formatter } from "../emit/print/prettier.js";
import type { SettingsKind } from "./prettier-settings.js";

export interface WorkerFunctions extends Formatter {
  saveCache(): void;
}

export interface ClosableFormatter extends Formatter {
  close(): Promise<void>;
}

/** Leaves the project's settings aside, so that Prettier need not load. */
export const DEFAULT_STYLE: Formatter = {
  ...localFormatter,
  optionsFor: async (paths) => paths.map(() => ({})),
};

/** Starts Prettier on another core, where it works while the types are read. */
export function startFormatter(
  { out, providers }: Config,
  settings: SettingsKind,
): ClosableFormatter {
  const close = async () => {};
  if (settings === "none") return { ...DEFAULT_STYLE, close };

  // The build puts the worker beside every other file of ours.
  const worker = new Worker(join(import.meta.dirname, "format-worker.js"), {
    workerData: { out, providers },
  });
  const remote = createBirpc<WorkerFunctions>(
    {},
    {
      post: (message) => worker.postMessage(message),
      on: (listener) => void worker.on("message", listener),
      timeout: -1,
    },
  );
  worker.on("error", (error) => remote.$close(error));
  return {
    optionsFor: (paths) => remote.optionsFor(paths),
    format: (code, options, path) => remote.format(code, options, path),
    async close() {
      await remote.saveCache().catch(close);
      await worker.terminate();
    },
  };
}
