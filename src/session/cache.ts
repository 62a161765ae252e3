import { mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { crc32 } from "node:zlib";
import { replaceFile } from "../support/replace-file.js";

const CHECKSUM_BYTES = 4;

/** Undefined if the file is missing or damaged. Damage inside a string would still parse. */
export function readCache<T>(path: string): T | undefined {
  try {
    const file = readFileSync(path);
    const data = file.subarray(0, -CHECKSUM_BYTES);
    if (crc32(data) !== file.readUInt32LE(data.length)) return undefined;
    return JSON.parse(data.toString()) as T;
  } catch {
    return undefined;
  }
}

/** With no value, only makes room for the file. */
export function writeCache(path: string, value?: object): void {
  try {
    if (!value) return void mkdirSync(dirname(path), { recursive: true });
    const data = Buffer.from(JSON.stringify(value));
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32LE(crc32(data));
    replaceFile(path, Buffer.concat([data, checksum]));
  } catch {
    // A read-only or full disk costs only speed.
  }
}
