import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { ImportExtension } from "../model/tool.js";
import { PACKAGE_ROOT } from "../package.js";
import type { Module } from "./code.js";

const IMPORT = /(?<= from ")(\.[^"]*?)(?:\.[jt]s)?(?=";)/g;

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
    const source = readFileSync(
      join(PACKAGE_ROOT, "templates", path),
      "utf8",
    ).replaceAll("\r", "");
    for (const next of importsOf(path, source)) wanted.add(next);
    templates.push({
      path,
      sections: [{ code: source.replace(IMPORT, `$1${extension}`).trimEnd() }],
    });
  }
  return templates;
}
