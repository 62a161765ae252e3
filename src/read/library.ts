import { Project, ts } from "ts-morph";

/** Where TypeScript's own declarations are served from. */
export const LIBRARY_FOLDER = "/toolwright/lib";

/** Where a narrow workspace has its `languageLibrary`. */
export const LANGUAGE_LIBRARY = `${LIBRARY_FOLDER}/language.d.ts`;

/** The libraries of other hosts, and those that hold only rare types. */
const LEFT_OUT = /dom|webworker|scripthost|decorators|proxy|reflect/;

const REFERENCE = /^\/\/\/ <reference lib="(.*?)" ?\/>/gm;

/** A third of the library, and all but never in a signature. */
const RARE =
  "(?:(?:Big)?(?:Int|Uint|Float)(?!8Array)\\w*Array|Int8Array|DataView|Atomics)(?:Constructor)?";
const RARE_DECLARATIONS = new RegExp(
  `\\binterface ${RARE}\\b[^{}]*\\{[^{}]*\\}|\\bdeclare var ${RARE}:\\w+;`,
  "g",
);

/** A quarter of the rest, with braces three deep. */
const INTL =
  /\bdeclare namespace Intl ?\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}/g;

let bundled: ts.ModuleResolutionHost | undefined;

function bundledFiles(): ts.ModuleResolutionHost {
  return (bundled ??= new Project({
    useInMemoryFileSystem: true,
  }).getModuleResolutionHost());
}

const bundledPath = (path: string): string =>
  path.replace(LIBRARY_FOLDER, "/node_modules/typescript/lib");

export function isLibraryFile(path: string): boolean {
  return (
    path.startsWith(LIBRARY_FOLDER) &&
    bundledFiles().fileExists(bundledPath(path))
  );
}

/** One of the declaration files that ts-morph brings. */
export function libraryText(path: string): string | undefined {
  return bundledFiles().readFile(bundledPath(path));
}

/** The compiler's libraries in the order that it loads them, which its typings leave out. */
const { libs } = ts as unknown as { libs: string[] };

export function libraryRank(path: string): number {
  return libs.indexOf(/lib\.([^/]*)\.d\.ts$/.exec(path)?.[1] ?? "");
}

/**
 * The project's libraries as one text, which loads faster than dozens of
 * files. It lacks those of browsers and other hosts, and rare types, so a
 * workspace that has it must widen if one is named.
 */
export function languageLibrary(
  options: ts.CompilerOptions,
  withIntl: boolean,
): string {
  const texts = new Map<string, string>();
  const names = new Set(options.lib ?? [ts.getDefaultLibFileName(options)]);
  for (const name of names) {
    if (LEFT_OUT.test(name)) continue;
    const text = libraryText(`${LIBRARY_FOLDER}/${name}`) ?? "";
    for (const match of text.matchAll(REFERENCE))
      names.add(`lib.${match[1]}.d.ts`);
    texts.set(name, text.replace(REFERENCE, ""));
  }
  const whole = [...texts.keys()]
    .sort((a, b) => libraryRank(a) - libraryRank(b))
    .map((name) => texts.get(name))
    .join("\n")
    .replace(RARE_DECLARATIONS, "");
  return withIntl ? whole : whole.replace(INTL, "");
}
