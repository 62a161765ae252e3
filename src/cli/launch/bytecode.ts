import { isAscii } from "node:buffer";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { readCache, writeCache } from "../build/cache.js";
import { userCachePath } from "../build/user-cache.js";

// Compiling the code takes longer than reading most projects. Node's own
// compile cache is not in Node 20, so V8's is used directly.

const OPENING = "(function (exports, require, module, __filename, __dirname) {";
const CLOSING = "\n})";

/** A CommonJS file, compiled from the user's cache if that has it. */
export class CachedScript {
  readonly #file: string;
  readonly #cachePath: string;
  readonly #script: Script;

  /** `key` must change whenever the file does: V8 compares only its length. */
  constructor(file: string, key: string) {
    const source = wrappedSource(file);
    this.#file = file;
    this.#cachePath = userCachePath(
      `${key}-${source.length}-${process.version}-${process.arch}.v8`,
    );
    this.#script = new Script(source, {
      filename: file,
      cachedData: readCache(this.#cachePath),
    });
  }

  get isCached(): boolean {
    return this.#script.cachedDataRejected === false;
  }

  /** Keeps the functions that have been compiled so far. */
  save(): void {
    writeCache(this.#cachePath, this.#script.createCachedData());
  }

  /** Gives its exports, which no other `require` shares. `given` stands in for modules. */
  run(given: Record<string, () => unknown> = {}): unknown {
    const usual = createRequire(this.#file);
    const require = (name: string): unknown =>
      Object.hasOwn(given, name) ? given[name]!() : usual(name);
    const module = { exports: {} };
    this.#script.runInThisContext()(
      module.exports,
      Object.assign(require, usual),
      module,
      this.#file,
      dirname(this.#file),
    );
    return module.exports;
  }
}

/** Used for one file after another, since fresh memory is slow to touch. */
let scratch = Buffer.alloc(0);

/** Read straight into its wrapper, since each copy of the compiler's text costs. */
function wrappedSource(file: string): string {
  const descriptor = openSync(file, "r");
  const end = OPENING.length + fstatSync(descriptor).size;
  const length = end + CLOSING.length;
  if (scratch.length < length) scratch = Buffer.allocUnsafe(length);
  const bytes = scratch.subarray(0, length);
  for (let at = bytes.write(OPENING), read = 1; at < end && read; at += read)
    read = readSync(descriptor, bytes, at, end - at, null);
  closeSync(descriptor);
  bytes.write(CLOSING, end);
  // Latin-1 is the same for ASCII, and several times quicker to decode.
  return bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
}
