// The DOM's and Node's types take longer to load than all else in most runs,
// and few signatures need them. So globals are held back, and each use that
// could reach one is turned into an import, which the checker is seen to follow.
import { ts } from "ts-morph";
import { declarationsIn } from "../../support/outline.js";
import { isHostLibrary, LIBRARY_FOLDER, libraryText } from "./library.js";
import type { Survey } from "./survey.js";

/** The import that means: this needs the globals. */
export const GLOBALS_MODULE = "toolwright:globals";

/** What these declare is no global, and most of a package's names are theirs. */
const MEMBERS = new Set([
  ts.SyntaxKind.PropertySignature,
  ts.SyntaxKind.PropertyDeclaration,
  ts.SyntaxKind.MethodSignature,
  ts.SyntaxKind.MethodDeclaration,
  ts.SyntaxKind.Parameter,
]);

/** Declaration files that stand in for the globals while those are held back. */
export class GlobalTripwires {
  /** By path. */
  readonly files = new Map<string, string>();
  /** The language's namespaces and functions that the globals add to. */
  readonly #extended = new Set<string>();
  /** Each name that is held back may be among these, and so may words of prose. */
  readonly #heldBack = new Set<string>();
  /** The names in the covered files. JSX uses these two without naming them. */
  readonly #names = new Set(["JSX", "React"]);
  readonly #genericAliases = new Set<string>();
  readonly #covered = new WeakSet<ts.SourceFile>();

  /** Takes the language's own library, and the declarations of what is held back. */
  constructor(library: readonly ts.SourceFile[], heldBack: string[]) {
    const declared = new Set(
      library.flatMap(({ statements }) =>
        statements.map((each) => (each as ts.InterfaceDeclaration).name?.text),
      ),
    );
    const interfaces = new Set<string>();
    for (const [keyword, name] of heldBack.map((each) => each.split(/\s+/))) {
      this.#heldBack.add(name!);
      if (!declared.has(name!)) continue;
      if (keyword === "interface") interfaces.add(name!);
      else if (keyword === "namespace" || keyword === "function")
        this.#extended.add(name!);
    }
    // The checker looks at an interface's bases as soon as it needs a member.
    this.#setFile("interfaces", [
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
    const { forEachChild, isIdentifier, isTypeAliasDeclaration } = ts;
    let declaredName: ts.Node | undefined;
    const visit = (node: ts.Node): void => {
      if (isIdentifier(node)) {
        const isUse = node !== declaredName && !this.#names.has(node.text);
        if (isUse && !isReserved(node)) this.#names.add(node.text);
        return;
      }
      if (isTypeAliasDeclaration(node) && node.typeParameters)
        this.#genericAliases.add(node.name.text);
      if (MEMBERS.has(node.kind))
        declaredName = (node as ts.NamedDeclaration).name;
      forEachChild(node, visit);
    };
    for (const file of files) {
      // JavaScript has its types in comments.
      if (/\.[cm]?jsx?$/.test(file.fileName)) return false;
      if (!this.#covered.has(file)) visit(file);
      this.#covered.add(file);
    }
    // The checker also looks for a generic alias's name among the globals, at each use.
    const wired = [...this.#names].filter(
      (name) => this.#heldBack.has(name) || !this.#genericAliases.has(name),
    );
    // `export as namespace` makes a global only of a name that has none yet.
    this.#setFile("names", [
      `import globals = require("${GLOBALS_MODULE}");`,
      "export = globals;",
      ...wired.map((name) => `export as namespace ${name};`),
    ]);
    return !wired.some((name) => this.#extended.has(name));
  }

  #setFile(name: string, lines: string[]): void {
    this.files.set(
      `${LIBRARY_FOLDER}/tripwires-${name}.d.ts`,
      lines.join("\n"),
    );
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
      .flatMap((path) => declarationsIn(libraryText(path))),
    ...globals.flatMap((file) => survey.outlineOf(file).globals ?? []),
  ];
}

/** Such a word can name a property, but nothing global. */
function isReserved(name: ts.Identifier): boolean {
  const kind = ts.identifierToKeywordKind(name);
  return (
    /^(|undefined|globalThis|arguments)$/.test(name.text) ||
    kind! <= ts.SyntaxKind.LastReservedWord
  );
}
