// The DOM's and Node's types take longer to load than all else in most runs,
// and few signatures need them. So globals are held back, and each use that
// could reach one is turned into an import, which the checker is seen to follow.
import { ts } from "ts-morph";
import { mergingDeclarations } from "../../support/outline.js";
import { isHostLibrary, LIBRARY_FOLDER, libraryText } from "./library.js";
import type { Survey } from "./survey.js";

/** The import that means: this needs the globals. */
export const GLOBALS_MODULE = "toolwright:globals";

/** Declaration files that stand in for the globals while those are held back. */
export class GlobalTripwires {
  /** By path. */
  readonly files = new Map<string, string>();
  /** The language's namespaces and functions that the globals add to. */
  readonly #extended = new Set<string>();
  readonly #names = new Set(["undefined", "globalThis", "arguments"]);
  readonly #covered = new WeakSet<ts.SourceFile>();

  /** Takes the language's own library, and the merging declarations of what is held back. */
  constructor(library: readonly ts.SourceFile[], heldBack: string[]) {
    const declared = new Set(
      library.flatMap(({ statements }) =>
        statements.map((each) => (each as ts.InterfaceDeclaration).name?.text),
      ),
    );
    const interfaces = new Set<string>();
    for (const [keyword, name] of heldBack.map((each) => each.split(/\s+/)))
      if (declared.has(name!))
        (keyword === "interface" ? interfaces : this.#extended).add(name!);
    // The checker looks at an interface's bases as soon as it needs a member.
    this.#addFile([
      `type __Globals = import("${GLOBALS_MODULE}").Globals;`,
      ...Array.from(
        interfaces,
        (name) => `interface ${name} extends __Globals {}`,
      ),
    ]);
  }

  /**
   * Sets a wire for each name in the files. False if the files may use the
   * globals in a way that no wire would show.
   */
  cover(files: readonly ts.SourceFile[]): boolean {
    // JSX uses these without naming them.
    const found = new Set(["JSX", "React"]);
    const visit = (node: ts.Node): void => {
      if (!ts.isIdentifier(node)) ts.forEachChild(node, visit);
      else if (!isReserved(node)) found.add(node.text);
    };
    for (const file of files) {
      // JavaScript has its types in comments.
      if (/\.[cm]?jsx?$/.test(file.fileName)) return false;
      if (!this.#covered.has(file)) visit(file);
      this.#covered.add(file);
    }
    const fresh = [...found].filter((name) => !this.#names.has(name));
    for (const name of fresh) this.#names.add(name);
    // `export as namespace` makes a global only of a name that has none yet.
    if (fresh.length > 0)
      this.#addFile([
        `import globals = require("${GLOBALS_MODULE}");`,
        "export = globals;",
        ...fresh.map((name) => `export as namespace ${name};`),
      ]);
    return !fresh.some((name) => this.#extended.has(name));
  }

  #addFile(lines: string[]): void {
    const path = `${LIBRARY_FOLDER}/tripwires-${this.files.size}.d.ts`;
    this.files.set(path, lines.join("\n"));
  }
}

/**
 * Node's types add `at` to arrays and `dispose` to `Symbol`, which would trip
 * nearly every run. These two small files are counted with the language.
 */
export function isPolyfill(file: string): boolean {
  return /\/@types\/node\/compatibility\/(indexable|disposable)\.d\.ts$/.test(
    file,
  );
}

/** What the globals and the libraries of a host may add to the language's own. */
export function heldBackDeclarations(
  survey: Survey,
  files: readonly ts.SourceFile[],
): string[] {
  const paths = files.map(({ fileName }) => fileName);
  const globals = [...survey.globals].filter((file) => !isPolyfill(file));
  return [
    ...paths
      .filter(isHostLibrary)
      .flatMap((path) => mergingDeclarations(libraryText(path))),
    ...globals.flatMap((file) => survey.outlineOf(file).globals ?? []),
  ];
}

/** Such a word can name a property, but nothing global. */
function isReserved(name: ts.Identifier): boolean {
  const kind = ts.identifierToKeywordKind(name);
  return !name.text || kind! <= ts.SyntaxKind.LastReservedWord;
}
