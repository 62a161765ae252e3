import { ts } from "ts-morph";
import { isLibrary, type ReadContext } from "../../read-context.js";
import { isReference } from "../../types/scopes.js";
import { heritageOf } from "../../types/type-origin.js";
import { contractsOf, hasMembers } from "./contracts.js";
import { contractAt } from "./missing-contracts.js";

/**
 * The declarations whose guards hold for all that they contain or make: the
 * classes, objects and namespaces around a tool, their bases, and wrappers.
 */
export class Holders {
  readonly found = new Set<ts.Node>();
  readonly #context: ReadContext;
  readonly #seen = new Set<ts.Node>();

  constructor(context: ReadContext) {
    this.#context = context;
  }

  addAround({ parent }: ts.Node): void {
    this.add(parent);
  }

  add(node: ts.Node): void {
    if (
      this.#seen.has(node) ||
      ts.isSourceFile(node) ||
      isLibrary(node.getSourceFile())
    )
      return;
    this.#seen.add(node);
    if (mayHaveComment(node)) this.found.add(node);
    this.addAround(node);
    if (hasMembers(node))
      for (const type of contractsOf(this.#context.checker, node))
        this.addType(type);
    // The checker forgets an alias of an alias, and each block of a namespace has its own comment.
    const { type, name } = node as ts.VariableDeclaration;
    for (const written of ts.isFunctionLike(node)
      ? []
      : [type, ...heritageOf(node)])
      if (written && isReference(written))
        this.#addSymbol(contractAt(this.#context, written));
    if (name && (hasMembers(node) || ts.isModuleDeclaration(node)))
      this.#addSymbol(this.#context.symbolAt(name));
  }

  addType(type: ts.Type): void {
    this.#addSymbol(type.aliasSymbol);
    this.#addSymbol(type.getSymbol());
  }

  #addSymbol(symbol: ts.Symbol | undefined): void {
    for (const declaration of symbol?.declarations ?? []) this.add(declaration);
  }
}

function mayHaveComment(node: ts.Node): boolean {
  return (
    ts.isClassLike(node) ||
    ts.isFunctionLike(node) ||
    ts.isClassElement(node) ||
    ts.isTypeElement(node) ||
    ts.isObjectLiteralElement(node) ||
    ts.isVariableDeclaration(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isTypeAliasDeclaration(node) ||
    ts.isModuleDeclaration(node) ||
    ts.isExportAssignment(node)
  );
}
