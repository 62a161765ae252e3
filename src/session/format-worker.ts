import { join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import { version, type Options } from "prettier";
import { indexModule } from "../emit/modules/index-module.js";
import { providerModule } from "../emit/modules/provider-module.js";
import { localFormatter } from "../emit/print/prettier.js";
import { styleModule } from "../emit/print/style.js";
import { internalModules } from "../emit/modules/templates.js";
import { digest } from "../support/tracked-fs.js";
import { readCache, writeCache } from "./cache.js";
import type { WorkerFunctions } from "./format-thread.js";
import { userCachePath } from "./user-cache.js";

/** Enough for every template in several styles. */
const MAX_ENTRIES = 600;
const MAX_CACHED_LENGTH = 20_000;

const cachePath = userCachePath(`prettier-${version}.json`);
const formatted = new Map(readCache<[string, string][]>(cachePath));
const underWay = new Map<string, Promise<string>>();
/** A plugin may be an object, which cannot be sent to the other thread. */
const plugins = new Map<string, Options["plugins"]>();

const functions: WorkerFunctions = {
  async optionsFor(paths) {
    return (await localFormatter.optionsFor(paths)).map((options, i) => {
      plugins.set(paths[i]!, options.plugins);
      return options.plugins ? { ...options, plugins: [] } : options;
    });
  },

  async format(code, options, path) {
    if (options.plugins || code.length > MAX_CACHED_LENGTH)
      return localFormatter.format(
        code,
        { ...options, ...(options.plugins && { plugins: plugins.get(path) }) },
        path,
      );
    const key = digest(JSON.stringify([code, options]));
    if (formatted.has(key)) return formatted.get(key)!;
    if (!underWay.has(key))
      underWay.set(key, localFormatter.format(code, options, path));
    const text = await underWay.get(key)!;
    formatted.set(key, text);
    return text;
  },

  saveCache() {
    if (underWay.size > 0)
      writeCache(cachePath, [...formatted].slice(-MAX_ENTRIES));
  },
};

createBirpc<object, WorkerFunctions>(functions, {
  post: (message) => parentPort!.postMessage(message),
  on: (listener) => void parentPort!.on("message", listener),
});

/** Formats the templates that the run is sure to ask for. */
async function workAhead({
  out,
  providers,
}: {
  out: string;
  providers: string[];
}): Promise<void> {
  const entryPoints = [
    indexModule(".js"),
    ...providers.map((id) =>
      providerModule(
        { id, tools: [], answers: [], extra: undefined, exports: [] },
        ".js",
      ),
    ),
  ];
  const modules = internalModules(entryPoints, ".js");
  const paths = modules.map(({ path }) => join(out, path));
  const options = await functions.optionsFor(paths);
  for (const [i, module] of modules.entries())
    if (!options[i]!.plugins)
      await styleModule(module, paths[i]!, options[i]!, functions);
}

// The run meets any failure again when it asks, and reports it then.
await workAhead(workerData).catch(() => {});
