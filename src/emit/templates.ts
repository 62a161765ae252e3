import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { ImportExtension } from "../model/tool.js";
import { PACKAGE_ROOT } from "../package.js";
import { namedList, type Module } from "./code.js";

const IMPORT = /(?<= from ")(\.[^"]*?)(?:\.[jt]s)?(?=";)/g;

export const templatePath = (path: string): string =>
  join(PACKAGE_ROOT, "templates", path);

/** The templates that some generated modules import, directly or not. */
export function templatesFor(
  modules: Module[],
  extension: ImportExtension,
): Module[] {
  const importsOf = (path: string, code: string): string[] =>
    Array.from(
      code.matchAll(IMPORT),
      (match) => `${posix.join(posix.dirname(path), match[1]!)}.ts`,
    );
  const wanted = new Set(
    modules
      .flatMap(({ path, sections }) =>
        sections.flatMap((section) =>
          "code" in section ? importsOf(path, section.code) : [],
        ),
      )
      .filter((path) => /^(runtime|providers)\//.test(path)),
  );
  const templates: Module[] = [];
  for (const path of wanted) {
    // Git may have checked the package out with CRLF.
    const source = readFileSync(templatePath(path), "utf8").replaceAll(
      "\r",
      "",
    );
    for (const next of importsOf(path, source)) wanted.add(next);
    // Only the imports vary between projects, so the rest can be formatted ahead of time.
    const [, head, body] = /^([^]* from "[^"]*";\n\n)?([^]*)$/.exec(source)!;
    const parts = [head && withExtension(head, extension), body];
    templates.push({
      path,
      sections: parts.flatMap((code) => (code ? { code: code.trimEnd() } : [])),
    });
  }
  return templates;
}

/** A shorter path may let a list of names fit on one line again. */
function withExtension(imports: string, extension: ImportExtension): string {
  return imports
    .replace(IMPORT, `$1${extension}`)
    .replace(
      /^(\w+(?: type)?) \{\n([^}]*)\} from "(.*)";/gm,
      (_, keyword: string, names: string, from: string) =>
        namedList(keyword, names.trim().split(/,\s*/).filter(Boolean), from),
    );
}
