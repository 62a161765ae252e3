import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { replaceFile } from "../support/replace-file.js";

const CHECKSUM_BYTES = 4;

/** Undefined if the file is missing or damaged: V8 crashes on damaged bytecode. */
export function readCache(path: string): Buffer | undefined {
  try {
    const file = readFileSync(path);
    const data = file.subarray(0, -CHECKSUM_BYTES);
    return crc32(data) === file.readUInt32LE(data.length) ? data : undefined;
  } catch {
    return undefined;
  }
}

export function readJsonCache<T>(path: string): T | undefined {
  const data = readCache(path);
  return data?.length ? (JSON.parse(data.toString()) as T) : undefined;
}

/** With no data, only makes room for the file. */
export function writeCache(path: string, data?: Buffer): void {
  try {
    if (!data) return void mkdirSync(dirname(path), { recursive: true });
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(data));
    replaceFile(path, Buffer.concat([data, checksum]));
  } catch {
    // A read-only or full disk costs only speed.
  }
}

export function writeJsonCache(path: string, value: unknown): void {
  writeCache(path, Buffer.from(JSON.stringify(value)));
}
