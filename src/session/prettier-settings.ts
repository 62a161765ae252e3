import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import type { TrackedFs } from "../support/tracked-fs.js";

/** Settings that code computes may depend on files that we cannot know of. */
export type SettingsKind = "none" | "data" | "computed";

const DATA_FILES = ["", ".json", ".json5", ".yml", ".yaml", ".toml"].map(
  (end) => `.prettierrc${end}`,
);
const CODE_FILES = ["js", "mjs", "cjs", "ts", "mts", "cts"].flatMap((end) => [
  `.prettierrc.${end}`,
  `prettier.config.${end}`,
]);

/** Logs every file that Prettier's settings for the output could come from. */
export function observeSettings(inputs: TrackedFs, out: string): SettingsKind {
  const folders = [join(out, "internal"), out];
  while (dirname(folders.at(-1)!) !== folders.at(-1))
    folders.push(dirname(folders.at(-1)!));
  const textsOf = (names: string[]): string[] =>
    folders.flatMap((folder) =>
      names.flatMap((name) => inputs.text(join(folder, name)) ?? []),
    );

  const [code, data, editor] = [
    textsOf(CODE_FILES),
    textsOf(DATA_FILES),
    textsOf([".editorconfig"]),
  ];
  // The search for an `.editorconfig` ends at a repository's root.
  if (editor.length > 0)
    for (const folder of folders) inputs.kind(join(folder, ".git"));
  const keyed = [
    ...textsOf(["package.json"]).flatMap(prettierKeyOf),
    ...textsOf(["package.yaml"]).flatMap(
      (text) =>
        /^["']?prettier["']?\s*:(.*(?:\r?\n[ \t].*)*)/m.exec(text)?.[1] ?? [],
    ),
  ];
  // In place of settings, a file may hold the name of a module that has them.
  const namesModule = [...data, ...keyed].some((text) => !/[{:=]/.test(text));
  if (code.length > 0 || namesModule) return "computed";
  return data.length + editor.length + keyed.length > 0 ? "data" : "none";
}

/** A manifest's own `prettier` key. The dependency of that name is no setting. */
function prettierKeyOf(manifest: string): string[] {
  const settings = (parse(manifest) as { prettier?: unknown } | undefined)
    ?.prettier;
  return settings ? [JSON.stringify(settings)] : [];
}
