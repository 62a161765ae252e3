import { writeFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { any } from "empathic/find";
import { readJsonFile } from "../../support/json-file.js";
import { shownPath } from "../../support/shown-path.js";
import { toPosix } from "../../support/tracked-fs.js";
import { setInJsonFile } from "./json-edits.js";

interface BiomeConfig {
  $schema?: string;
  files?: { includes?: string[]; ignore?: string[] };
}

/**
 * Keeps Biome away from the output, which it would format in its own way. Other
 * linters obey a comment in each file, but `catalog.json` can hold none.
 */
export function excludeFromBiome(
  out: string,
  version: string | undefined,
): void {
  let path = any(["biome.json", "biome.jsonc"]);
  if (!path && !version) return;
  if (!path) writeFileSync((path = "biome.json"), '{\n\t"files": {}\n}\n');

  const { $schema = "", files = {} } = readJsonFile(path).value as BiomeConfig;
  const folder = toPosix(relative(dirname(path), out));
  const isVersion1 = /(^\W*|\/)1\./.test(version ?? $schema);
  const [key, pattern] = isVersion1
    ? (["ignore", folder] as const)
    : (["includes", `!${folder}`] as const);
  const patterns = files[key];
  if (patterns?.includes(pattern)) return;
  if (patterns) setInJsonFile(path, ["files", key, -1], pattern);
  else
    setInJsonFile(
      path,
      ["files", key],
      isVersion1 ? [pattern] : ["**", pattern],
    );
  console.log(`Left ${folder} out of ${shownPath(path)}.`);
}
