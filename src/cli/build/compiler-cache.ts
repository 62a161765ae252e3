import { createRequire } from "node:module";
import { basename, dirname } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { readCache, userCachePath, writeCache } from "./cache.js";

// Compiling the compiler takes longer than reading most projects. Node's own
// compile cache is not in Node 20, so V8's is used directly.

interface CommonJsModule {
  exports: unknown;
  _compile(source: string, file: string, ...rest: unknown[]): unknown;
}

const COMPILER_FILE = /[\\/](ts-morph|ts-morph-common|typescript)\.js$/;

/** Loads ts-morph, so that importing it later costs nothing. */
export function preloadCompiler(): void {
  // A run is too short to repay the optimiser's inlining, and keeps most of what it allocates.
  setFlagsFromString("--no-turbo-inlining");
  setFlagsFromString("--semi-space-growth-factor=16");
  const require = createRequire(import.meta.url);
  const { version } = require("ts-morph/package.json") as { version: string };
  const { prototype, wrap } = require("node:module") as {
    prototype: CommonJsModule;
    wrap(source: string): string;
  };
  const compile = prototype._compile;
  prototype._compile = function (source, file, ...rest) {
    if (!COMPILER_FILE.test(file))
      return compile.call(this, source, file, ...rest);
    const path = userCachePath(
      `${basename(file)}-${version}-${source.length}-${process.version}-${process.arch}.v8`,
    );
    const script = new Script(wrap(source), {
      filename: file,
      cachedData: readCache(path),
    });
    // At exit, so that it holds every function that a run has needed.
    if (script.cachedDataRejected !== false)
      process.once("exit", () => writeCache(path, script.createCachedData()));
    return script.runInThisContext()(
      this.exports,
      createRequire(file),
      this,
      file,
      dirname(file),
    );
  };
  try {
    require("ts-morph");
  } finally {
    prototype._compile = compile;
  }
}
