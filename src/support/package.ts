import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { up } from "empathic/package";

/** The same from `src/` and from `dist/`. */
export const PACKAGE_ROOT = dirname(up({ cwd: import.meta.dirname })!);

export function packageVersion(): string {
  const text = readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8");
  return (JSON.parse(text) as { version: string }).version;
}
