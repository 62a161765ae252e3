import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { ImportExtension } from "../../model/tool.js";
import { PACKAGE_ROOT } from "../../support/package.js";
import { toPosix } from "../../support/tracked-fs.js";
import { namedList, type Module } from "../print/code.js";

// Each folder of `templates/runtime` and `templates/providers` becomes, with its
// subfolders, one file of `internal/`. So its top-level names must be unique.

const TEMPLATE_IMPORT = /^import (type )?\{([^}]*)\} from "([^"]*)\.js";\n/gm;
const TEMPLATE_FOLDER = /.*\/templates\/\w+\/([\w-]+)\//;
const INTERNAL_IMPORT = /(?<= from "\.\/internal\/)[\w-]+/g;

interface Template {
  path: string;
  imports: { from: string; name: string; isType: boolean }[];
  body: string;
}

/** Where generated modules find a folder of templates. */
export const internalPath = (
  folder: string,
  extension: ImportExtension,
): string => `./internal/${folder}${extension}`;

/** Every template's absolute path, by the name of its folder. */
export function templateFiles(): Map<string, string[]> {
  const folders = ["runtime", "providers"].flatMap((kind) => {
    const parent = join(PACKAGE_ROOT, "templates", kind);
    return readdirSync(parent).map((name): [string, string[]] => [
      name,
      readdirSync(join(parent, name), { recursive: true, encoding: "utf8" })
        .filter((file) => file.endsWith(".ts"))
        .map(toPosix)
        .toSorted()
        .map((file) => join(parent, name, file)),
    ]);
  });
  return new Map(folders);
}

/** The files of `internal/` that some generated modules import, directly or not. */
export function internalModules(
  modules: Module[],
  extension: ImportExtension,
): Module[] {
  const files = templateFiles();
  const wanted = new Set(
    modules
      .flatMap(({ sections }) => sections)
      .flatMap((section) =>
        "code" in section ? (section.code.match(INTERNAL_IMPORT) ?? []) : [],
      ),
  );
  const merged: Module[] = [];
  for (const folder of wanted) {
    const templates = inLoadingOrder(files.get(folder)!.map(readTemplate));
    const foreign = namesByFolder(templates, folder);
    for (const other of foreign.keys()) wanted.add(other);
    const head = Array.from(foreign, ([other, names]) =>
      importOf(names, `./${other}${extension}`),
    );
    const parts = [head.join("\n"), ...templates.map(({ body }) => body)];
    merged.push({
      path: `internal/${folder}.ts`,
      sections: parts.filter(Boolean).map((code) => ({ code })),
    });
  }
  return merged;
}

function readTemplate(file: string): Template {
  const path = toPosix(file);
  // Git may have checked the package out with CRLF.
  const source = readFileSync(file, "utf8").replaceAll("\r", "");
  const imports = [...source.matchAll(TEMPLATE_IMPORT)].flatMap(
    ([, areTypes, list, from]) =>
      Array.from(list!.matchAll(/(type )?(\w+)/g), ([, isType, name]) => ({
        from: `${posix.join(posix.dirname(path), from!)}.ts`,
        name: name!,
        isType: !!(areTypes ?? isType),
      })),
  );
  const body = source.replace(TEMPLATE_IMPORT, "").replace(/\n{3,}/, "\n\n");
  return { path, imports, body: body.trim() };
}

/** Each template after those whose values it imports, as modules would load. */
function inLoadingOrder(templates: Template[]): Template[] {
  const waiting = new Map(templates.map((each) => [each.path, each]));
  const load = (path: string): Template[] => {
    const template = waiting.get(path);
    if (!template) return [];
    waiting.delete(path);
    const needed = template.imports.filter(({ isType }) => !isType);
    return [...needed.flatMap(({ from }) => load(from)), template];
  };
  return templates.flatMap(({ path }) => load(path));
}

/** What is imported from each other folder, and whether only as a type. */
function namesByFolder(
  templates: Template[],
  own: string,
): Map<string, Map<string, boolean>> {
  const folders = new Map<string, Map<string, boolean>>();
  for (const { from, name, isType } of templates.flatMap((t) => t.imports)) {
    const folder = TEMPLATE_FOLDER.exec(from)![1]!;
    if (folder === own) continue;
    const names = folders.get(folder) ?? new Map<string, boolean>();
    folders.set(folder, names.set(name, isType && names.get(name) !== false));
  }
  return folders;
}

/** An import of names, each of which is a type or not. */
export function importOf(names: Map<string, boolean>, from: string): string {
  const sorted = [...names.keys()].toSorted();
  const values = sorted.filter((name) => !names.get(name));
  const types = sorted.filter((name) => names.get(name));
  return values.length === 0
    ? namedList("import type", types, from)
    : namedList(
        "import",
        [...values, ...types.map((name) => `type ${name}`)],
        from,
      );
}
