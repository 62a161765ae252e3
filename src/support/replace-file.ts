import { randomInt } from "node:crypto";
import {
  chmodSync,
  chownSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from "node:fs";
import { dirname } from "node:path";

/**
 * Writes a file whole or not at all, even if the run is killed or the disk fills up.
 * `write-file-atomic` sets signal handlers for each write, and so loses a Ctrl-C
 * that comes during one.
 */
export function replaceFile(path: string, data: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true });
  const old = statSync(path, { throwIfNoEntry: false });
  const target = old ? realpathSync(path) : path;
  const temporary = `${target}.${randomInt(2 ** 32)}`;
  try {
    writeFileSync(temporary, data, { mode: old?.mode });
    if (old) copyAccess(old, temporary);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function copyAccess({ mode, uid, gid }: Stats, file: string): void {
  try {
    chmodSync(file, mode);
    chownSync(file, uid, gid);
  } catch {
    // Some file systems have no modes, and only root can give a file away.
  }
}
