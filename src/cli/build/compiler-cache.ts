import { isAscii } from "node:buffer";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { readCache, writeCache } from "./cache.js";
import { userCachePath } from "./user-cache.js";

// Compiling the compiler takes longer than reading most projects. Node's own
// compile cache is not in Node 20, so V8's is used directly.

const COMPILER_FILE = /[\\/](ts-morph|ts-morph-common|typescript)\.js$/;

const OPENING = Buffer.from(
  "(function (exports, require, module, __filename, __dirname) {",
);
const CLOSING = Buffer.from("\n})");

/** Loads ts-morph, so that importing it later costs nothing. */
export function preloadCompiler(): void {
  // A run is too short to repay the optimiser's inlining, and keeps most of what it allocates.
  setFlagsFromString("--no-turbo-inlining");
  setFlagsFromString("--semi-space-growth-factor=16");
  const require = createRequire(import.meta.url);
  const { version } = require("ts-morph/package.json") as { version: string };
  const load = require.extensions[".js"]!;
  require.extensions[".js"] = (module, file) => {
    if (!COMPILER_FILE.test(file)) return load(module, file);
    compile(file, version).runInThisContext()(
      module.exports,
      createRequire(file),
      module,
      file,
      dirname(file),
    );
  };
  try {
    require("ts-morph");
  } finally {
    require.extensions[".js"] = load;
  }
}

function compile(file: string, version: string): Script {
  const bytes = Buffer.concat([OPENING, readFileSync(file), CLOSING]);
  // Latin-1 is the same for ASCII, and several times quicker to decode.
  const source = bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
  const path = userCachePath(
    `${basename(file)}-${version}-${bytes.length}-${process.version}-${process.arch}.v8`,
  );
  const script = new Script(source, {
    filename: file,
    cachedData: readCache(path),
  });
  // At exit, so that it holds every function that a run has needed.
  if (script.cachedDataRejected !== false)
    process.once("exit", () => writeCache(path, script.createCachedData()));
  return script;
}
