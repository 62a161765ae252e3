import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** Writes a file whole or not at all, even if the run is killed or the disk fills up. */
export function replaceFile(path: string, data: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  // The library's own write takes a short one, as on a full disk, for success.
  writeFileAtomic.sync(path, "", {
    fsync: false,
    tmpfileCreated: (temporary) => writeFileSync(temporary, data),
  });
}
