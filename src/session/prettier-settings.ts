import { createRequire } from "node:module";
import { dirname, isAbsolute, join } from "node:path";
import { parse } from "jsonc-parser";
import { isRelative } from "../support/source-set.js";
import { isInPackage, type TrackedFs } from "../support/tracked-fs.js";

/** Settings that code computes may depend on files that we cannot know of. */
export type SettingsKind = "none" | "data" | "computed";

export interface Settings {
  kind: SettingsKind;
  /** The modules that compute them, as far as their imports show. */
  files: Set<string>;
}

const DATA_FILES = ["", ".json", ".json5", ".yml", ".yaml", ".toml"].map(
  (end) => `.prettierrc${end}`,
);
const CODE_FILES = ["js", "mjs", "cjs", "ts", "mts", "cts"].flatMap((end) => [
  `.prettierrc.${end}`,
  `prettier.config.${end}`,
]);

/** Logs every file that Prettier's settings for the output could come from. */
export function observeSettings(fs: TrackedFs, out: string): Settings {
  const folders = [join(out, "internal"), out];
  while (dirname(folders.at(-1)!) !== folders.at(-1))
    folders.push(dirname(folders.at(-1)!));
  /** The files that exist, each with the settings in it. */
  const find = (
    names: string[],
    settingsIn: (text: string) => string | undefined = (text) => text,
  ) =>
    folders
      .flatMap((folder) => names.map((name) => join(folder, name)))
      .flatMap((path) => {
        const text = fs.text(path);
        const settings = text === undefined ? text : settingsIn(text);
        return settings === undefined ? [] : [{ path, settings }];
      });

  const editor = find([".editorconfig"]);
  // The search for an `.editorconfig` ends at a repository's root.
  if (editor.length > 0)
    for (const folder of folders) fs.kind(join(folder, ".git"));
  const data = [
    ...find(DATA_FILES),
    ...find(["package.json"], prettierKeyOf),
    ...find(
      ["package.yaml"],
      (text) => /^["']?prettier["']?\s*:(.*(?:\r?\n[ \t].*)*)/m.exec(text)?.[1],
    ),
  ];
  // In place of settings, a file may hold the name of a module that has them.
  const named = data.filter(({ settings }) => !/[{:=]/.test(settings));
  const files = new Set([
    ...find(CODE_FILES).map(({ path }) => path),
    ...named.flatMap(({ path, settings }) =>
      resolveFrom(path, settings.replace(/["'\s]/g, "")),
    ),
  ]);
  for (const file of files) {
    fs.text(file);
    // A plugin's own packages say nothing of the settings.
    for (const [specifier] of fs.outline(file)?.imports ?? [])
      if (isRelative(specifier) || !isInPackage(file))
        for (const other of resolveFrom(file, specifier)) files.add(other);
  }
  if (files.size + named.length > 0) return { kind: "computed", files };
  return { kind: data.length + editor.length > 0 ? "data" : "none", files };
}

/** Nothing for a module that is not found, which Prettier then reports. */
function resolveFrom(file: string, specifier: string): string[] {
  try {
    return [createRequire(file).resolve(specifier)].filter(isAbsolute);
  } catch {
    return [];
  }
}

/** A manifest's own `prettier` key. The dependency of that name is no setting. */
function prettierKeyOf(manifest: string): string | undefined {
  const settings = (parse(manifest) as { prettier?: unknown } | undefined)
    ?.prettier;
  return settings ? JSON.stringify(settings) : undefined;
}
