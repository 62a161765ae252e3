import { createRequire } from "node:module";
import { basename } from "node:path";
import type * as V8 from "node:v8";
import { CachedScript } from "./bytecode.js";

type Parse = (...args: unknown[]) => unknown;

/** Where `createLanguageServiceSourceFile` is told whether to link nodes to their parents. */
const SETS_PARENTS = 4;

/** A copy of ts-morph for our own use, without the work that reading never needs. */
export function loadTsMorph(): unknown {
  const require = createRequire(import.meta.url);
  const { setFlagsFromString } = require("node:v8") as typeof V8;
  // A run is too short to repay the optimiser's inlining, and keeps most of what it allocates.
  setFlagsFromString("--no-turbo-inlining");
  setFlagsFromString("--semi-space-growth-factor=16");

  const main = require.resolve("ts-morph");
  const { version } = require("ts-morph/package.json") as { version: string };
  const load = (file: string, given?: Record<string, () => unknown>) => {
    const script = new CachedScript(file, `${basename(file)}-${version}`);
    // At exit, so that it holds every function that a run has needed.
    if (!script.isCached) process.once("exit", () => script.save());
    return script.run(given);
  };
  const common = createRequire(main).resolve("@ts-morph/common");
  const ts = load(createRequire(common).resolve("./typescript.js")) as {
    createLanguageServiceSourceFile: Parse;
  };
  // The binder links them anyway.
  const parseUnlinked: Parse = (...args) =>
    ts.createLanguageServiceSourceFile(...args.with(SETS_PARENTS, false));
  const commonExports = load(common, {
    // With a default export, it is taken as it is and not copied getter by getter.
    "./typescript": () => ({
      ...ts,
      default: ts,
      createLanguageServiceSourceFile: parseUnlinked,
    }),
    // Files are opened by name.
    minimatch: () => ({}),
    tinyglobby: () => ({}),
  });
  return load(main, { "@ts-morph/common": () => commonExports });
}
