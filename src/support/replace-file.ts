import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import type * as SignalExit from "signal-exit";
import type WriteFileAtomic from "write-file-atomic";

/** Writes a file whole or not at all, even if the run is killed or the disk fills up. */
export function replaceFile(path: string, data: string | Buffer): void {
  // Loaded late: a run with nothing changed writes nothing.
  const writeFileAtomic = createRequire(import.meta.filename)(
    "write-file-atomic",
  ) as typeof WriteFileAtomic;
  mkdirSync(dirname(path), { recursive: true });
  // The library's own write takes a short one, as on a full disk, for success.
  writeFileAtomic.sync(path, "", {
    fsync: false,
    tmpfileCreated: (temporary) => writeFileSync(temporary, data),
  });
}

/** Runs several writes, which would each set the process's signal handlers anew. */
export function inOneBatch(write: () => void): void {
  const { onExit } = createRequire(import.meta.filename)(
    "signal-exit",
  ) as typeof SignalExit;
  const release = onExit(() => {});
  try {
    write();
  } finally {
    release();
  }
}
