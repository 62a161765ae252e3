import { dirname, join } from "node:path";
import type { Inputs } from "../../inputs.js";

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
export function observeSettings(inputs: Inputs, out: string): SettingsKind {
  const folders = [join(out, "runtime"), join(out, "providers"), out];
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
  const manifests = textsOf(["package.json", "package.yaml"]).filter((text) =>
    /\bprettier"?\s*:/.test(text),
  );
  // In place of settings, a file may hold the name of a module that has them.
  const namesModule =
    data.some((text) => !/[{:=]/.test(text)) ||
    manifests.some((text) => /\bprettier"?\s*:\s*["']?[@.a-z]/.test(text));
  if (code.length > 0 || namesModule) return "computed";
  return data.length + editor.length + manifests.length > 0 ? "data" : "none";
}
