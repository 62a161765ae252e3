import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The same from `src/` and from the flat `dist/`. */
export const PACKAGE_ROOT = dirname(import.meta.dirname);

export function packageVersion(): string {
  const text = readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8");
  return (JSON.parse(text) as { version: string }).version;
}
