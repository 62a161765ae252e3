import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import envPaths from "env-paths";
import writeFileAtomic from "write-file-atomic";

/** Shared by all of a user's projects, and safe to delete. */
export const userCachePath = (name: string): string =>
  join(
    process.env.TOOLWRIGHT_CACHE_DIR ??
      envPaths("toolwright", { suffix: "" }).cache,
    name,
  );

export function readCache(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

export function readJsonCache<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8")) as T;
  } catch {
    return undefined;
  }
}

/** With no data, only makes room for the file. */
export function writeCache(path: string, data?: string | Buffer): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (data) writeFileAtomic.sync(path, data, { fsync: false });
  } catch {
    // A read-only or full disk costs only speed.
  }
}
