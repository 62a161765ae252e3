import { ts } from "ts-morph";
import {
  positionsIn,
  type Diagnostic,
  type Position,
} from "../model/diagnostic.js";
import { docRange, parseDoc, type Doc } from "./comments/doc-comment.js";
import { isUnresolved } from "./program/compiler-internals.js";
import { LIBRARY_FOLDER } from "./program/library.js";

export { isUnresolved };

/** What every part of the reader shares while it reads one program. */
export class ReadContext {
  readonly checker: ts.TypeChecker;
  readonly diagnostics: Diagnostic[] = [];
  /** The user's files that anything was read from. */
  readonly touched = new Set<ts.SourceFile>();
  /** The declarations whose comments were looked for, and those that have one. */
  readonly visited: ts.Node[] = [];
  readonly docs = new Map<ts.Node, Doc>();
  readonly program: ts.Program;
  readonly #symbols = new Map<ts.Node, ts.Symbol | undefined>();
  #lastFile: ts.SourceFile | undefined;
  readonly #reported = new Set<string>();
  readonly #positions = new Map<ts.SourceFile, (offset: number) => Position>();

  constructor(program: ts.Program) {
    this.program = program;
    this.checker = program.getTypeChecker();
  }

  /** The doc comment of a type, a property or a parameter. */
  docOf(node: ts.Node): Doc | undefined {
    const file = node.getSourceFile();
    if (file !== this.#lastFile) {
      if (isLibrary(file)) return undefined;
      if (!isInstalled(file)) this.touched.add(file);
      this.#lastFile = file;
    }
    this.visited.push(node);
    const range = docRange(node, file.text);
    if (!range) return undefined;
    let doc = this.docs.get(node);
    if (!doc) this.docs.set(node, (doc = parseDoc(file.text, range, "value")));
    return doc;
  }

  /** The symbol of a name, which the checker would search for each time. */
  symbolAt(name: ts.Node): ts.Symbol | undefined {
    let symbol = this.#symbols.get(name);
    if (!symbol)
      this.#symbols.set(
        name,
        (symbol = this.checker.getSymbolAtLocation(name)),
      );
    return symbol;
  }

  /** The symbol that a name stands for, through any imports. */
  symbolOf(name: ts.Node): ts.Symbol | undefined {
    const symbol = this.symbolAt(name);
    const isAlias = symbol && symbol.flags & ts.SymbolFlags.Alias;
    return isAlias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  positionOf(node: ts.Node, offset = node.getStart()): Position {
    const file = node.getSourceFile();
    let find = this.#positions.get(file);
    if (!find)
      this.#positions.set(file, (find = positionsIn(file.fileName, file.text)));
    return find(offset);
  }

  error(at: Position, message: string, fix?: string): void {
    this.report({ severity: "error", at, message, fix });
  }

  report(diagnostic: Diagnostic): void {
    const key = JSON.stringify([diagnostic.at, diagnostic.message]);
    if (!this.#reported.has(key)) this.diagnostics.push(diagnostic);
    this.#reported.add(key);
  }
}

/** TypeScript's own declarations, whose words are not the author's. */
export function isLibrary(file: ts.SourceFile): boolean {
  return (
    file.fileName.startsWith(LIBRARY_FOLDER) ||
    file.fileName.includes("/node_modules/@typescript/lib-")
  );
}

/** A file that the user cannot be asked to change. */
export function isInstalled(file: ts.SourceFile): boolean {
  return file.fileName.includes("/node_modules/") || isLibrary(file);
}

/** The name of a global that the language or the platform declares. */
export function builtinName(symbol: ts.Symbol | undefined): string | undefined {
  return symbol?.declarations?.some(isInBuiltinFile) ? symbol.name : undefined;
}

const builtinFiles = new WeakMap<ts.SourceFile, boolean>();

function isInBuiltinFile(declaration: ts.Node): boolean {
  const file = declaration.getSourceFile();
  let isBuiltin = builtinFiles.get(file);
  if (isBuiltin === undefined) {
    isBuiltin =
      isLibrary(file) ||
      /\/node_modules\/(@types\/(node|bun)|@cloudflare)\/|worker-configuration\.d\.ts$/.test(
        file.fileName,
      );
    builtinFiles.set(file, isBuiltin);
  }
  return isBuiltin;
}

export function membersOf(type: ts.Type): readonly ts.Type[] {
  return type.isUnion() ? type.types : [type];
}

export function isUndefined(type: ts.Type): boolean {
  return (type.flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Void)) !== 0;
}

/** What a type parameter is limited to, or any other type itself. */
export function boundOf(type: ts.Type): ts.Type {
  return (type.isTypeParameter() && type.getConstraint()) || type;
}
