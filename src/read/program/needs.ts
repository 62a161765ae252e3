import { ts } from "ts-morph";
import { declarationOf } from "../tools/callee.js";
import type { ToolDeclaration } from "../tools/declarations.js";
import { contextNames } from "../comments/parameter-docs.js";
import {
  isLibrary,
  NeedsWholeProject,
  type ReadContext,
} from "../read-context.js";
import { STAND_INS, type Workspace } from "./workspace.js";

/**
 * Follows every name that the tools' signatures depend on, in a narrow
 * workspace. Finds the files to open next, and throws `NeedsWholeProject` at
 * anything whose meaning the files left unopened could change.
 */
export class Needs {
  readonly files = new Set<string>();
  /** Some type on the way is inferred from code rather than written. */
  infers = false;
  readonly #reading: ReadContext;
  readonly #workspace: Workspace;
  readonly #seen = new Set<ts.Node>();
  /** Left for last, since checking them is wasted while files are missing. */
  readonly #accesses: ts.PropertyAccessExpression[] = [];

  constructor(
    reading: ReadContext,
    workspace: Workspace,
    marks: ToolDeclaration[],
  ) {
    this.#reading = reading;
    this.#workspace = workspace;
    for (const { node, doc } of marks) {
      // JavaScript has its types in comments, which are not followed.
      if (node.flags & ts.NodeFlags.JavaScriptFile)
        throw new NeedsWholeProject();
      const declaration = declarationOf(node);
      const contexts = contextNames(doc);
      if (!ts.isFunctionLike(declaration))
        this.#visitHolder(declaration, contexts);
      else this.#visitFunction(declaration, contexts);
    }
    // A set's iteration takes in what is added meanwhile.
    for (const declaration of this.#seen) this.#visit(declaration);
    if (this.files.size === 0)
      for (const access of this.#accesses) this.#checkAccess(access);
  }

  #visitHolder(node: ts.Node, contexts: Map<string, number>): void {
    const { type, initializer } = node as ts.VariableDeclaration;
    if (!type && initializer && ts.isFunctionLike(initializer))
      this.#visitFunction(initializer, contexts);
    else this.#visit(node);
  }

  #visitFunction(
    node: ts.SignatureDeclaration,
    contexts?: Map<string, number>,
  ): void {
    for (const parameter of node.typeParameters ?? []) this.#visit(parameter);
    for (const parameter of node.parameters) {
      const isNamed =
        ts.isIdentifier(parameter.name) && contexts?.has(parameter.name.text);
      if (!isNamed && !(contexts && this.#isContextType(parameter.type)))
        ts.forEachChild(parameter, this.#visit);
    }
    const { body } = node as ts.FunctionDeclaration;
    if (node.type) this.#visit(node.type);
    else if (body) {
      this.infers = true;
      this.#visit(body);
    }
  }

  #isContextType(node: ts.TypeNode | undefined): boolean {
    if (!node || !ts.isTypeReferenceNode(node)) return false;
    const symbol = this.#lookUp(node.typeName);
    const isMarked = (declaration: ts.Node) =>
      this.#reading
        .docOf(declaration)
        ?.tags.some(({ name }) => name === "context");
    return !symbol || !!symbol.declarations?.some(isMarked);
  }

  readonly #visit = (node: ts.Node): void => {
    if (ts.isPropertySignature(node) && !ts.isComputedPropertyName(node.name)) {
      if (node.type) this.#visit(node.type);
    } else if (ts.isIdentifier(node)) {
      const { name, propertyName, label } = node.parent as Partial<
        ts.BindingElement & ts.LabeledStatement
      >;
      if (node !== name && node !== propertyName && node !== label)
        this.#use(node);
    } else if (ts.isQualifiedName(node) || ts.isPropertyAccessExpression(node))
      this.#visitDotted(node);
    else if (ts.isFunctionLike(node)) this.#visitFunction(node);
    else if (ts.isShorthandPropertyAssignment(node))
      this.#require(
        this.#found(
          this.#reading.checker.getShorthandAssignmentValueSymbol(node),
        ),
        node,
      );
    else if (
      ts.isImportTypeNode(node) ||
      node.kind === ts.SyntaxKind.ImportKeyword ||
      ts.isJsxOpeningLikeElement(node) ||
      ts.isJsxFragment(node) ||
      ts.isMetaProperty(node)
    )
      throw new NeedsWholeProject();
    else if (ts.isVariableDeclaration(node) || ts.isPropertyDeclaration(node))
      this.#visitValue(node);
    else if (
      node.kind === ts.SyntaxKind.ThisKeyword ||
      node.kind === ts.SyntaxKind.SuperKeyword
    ) {
      const owner = ts.findAncestor(
        node,
        (each) => ts.isClassLike(each) || ts.isObjectLiteralExpression(each),
      );
      if (owner) this.#seen.add(owner);
    } else ts.forEachChild(node, this.#visit);
  };

  #visitValue(node: ts.VariableDeclaration | ts.PropertyDeclaration): void {
    const isInsideCode = ts.findAncestor(node, ts.isBlock);
    if (!node.type) this.infers = true;
    // A field with neither is typed by what its constructor assigns.
    if (!node.type && !node.initializer && !isInsideCode)
      throw new NeedsWholeProject();
    if (node.type && !isInsideCode) this.#visit(node.type);
    else ts.forEachChild(node, this.#visit);
  }

  #visitDotted(node: ts.QualifiedName | ts.PropertyAccessExpression): void {
    const left = ts.isQualifiedName(node) ? node.left : node.expression;
    const owner = ts.isIdentifier(left) ? this.#lookUp(left) : undefined;
    if (owner?.declarations?.some(ts.isSourceFile)) return this.#use(node);
    this.#visit(left);
    if (ts.isPropertyAccessExpression(node)) this.#accesses.push(node);
  }

  /** A member may come from a library that only some package brings in. */
  #checkAccess(node: ts.PropertyAccessExpression): void {
    const { checker } = this.#reading;
    if (checker.getSymbolAtLocation(node.name)) return;
    const owner = checker.getTypeAtLocation(node.expression);
    if (owner !== checker.getAnyType() && !owner.getStringIndexType())
      throw new NeedsWholeProject();
  }

  #use(name: ts.Node): void {
    const isKeyword =
      ts.isIdentifier(name) &&
      (name.text === "undefined" || name.text === "const");
    if (!isKeyword) this.#require(this.#lookUp(name), name);
  }

  #require(symbol: ts.Symbol | undefined, use: ts.Node): void {
    for (const declaration of symbol?.declarations ?? []) {
      const file = declaration.getSourceFile();
      if (file.fileName === STAND_INS) {
        if (!isWholeValue(use.parent)) throw new NeedsWholeProject();
      } else if (ts.isSourceFile(declaration)) throw new NeedsWholeProject();
      else if (!isLibrary(file)) {
        const isGlobal =
          !ts.isExternalModule(file) ||
          ts.findAncestor(
            declaration,
            (each) => !!(each.flags & ts.NodeFlags.GlobalAugmentation),
          );
        if (isGlobal || file.flags & ts.NodeFlags.JavaScriptFile)
          throw new NeedsWholeProject();
        this.#seen.add(
          ts.isBindingElement(declaration)
            ? ts.walkUpBindingElementsAndPatterns(declaration)
            : declaration,
        );
      }
    }
  }

  #lookUp(name: ts.Node): ts.Symbol | undefined {
    return this.#found(this.#reading.symbolAt(name));
  }

  #found(named: ts.Symbol | undefined): ts.Symbol | undefined {
    const symbol = this.#resolve(named);
    if (symbol?.declarations?.length) return symbol;
    // It may yet turn up in one of the files to be opened.
    if (this.files.size > 0) return undefined;
    throw new NeedsWholeProject();
  }

  /** Steps through imports and exports, noting each file that is not open yet. */
  #resolve(start: ts.Symbol | undefined): ts.Symbol | undefined {
    let symbol = start;
    for (
      let steps = 0;
      symbol && symbol.flags & ts.SymbolFlags.Alias;
      steps++
    ) {
      const [declaration] = symbol.declarations ?? [];
      if (
        steps > 100 ||
        !declaration ||
        ts.isImportEqualsDeclaration(declaration)
      )
        throw new NeedsWholeProject();
      const statement = ts.findAncestor(
        declaration,
        (each) => ts.isImportDeclaration(each) || ts.isExportDeclaration(each),
      );
      if (statement && !this.#isOpen(statement)) return undefined;
      symbol = this.#reading.checker.getImmediateAliasedSymbol(symbol);
    }
    return symbol;
  }

  /** Whether an import's file is open, with all that it passes on by `export *`. */
  #isOpen(
    statement: ts.ImportDeclaration | ts.ExportDeclaration,
    visited = new Set<string>(),
  ): boolean {
    if (!statement.moduleSpecifier) return true;
    const specifier = (statement.moduleSpecifier as ts.StringLiteral).text;
    const path = this.#workspace.resolve(
      specifier,
      statement.getSourceFile().fileName,
    )?.resolvedFileName;
    if (!path || !this.#workspace.owns(path)) throw new NeedsWholeProject();
    const file = this.#reading.program.getSourceFile(path);
    if (!file) return !this.files.add(path);
    if (visited.has(path)) return true;
    visited.add(path);
    const stars = file.statements.filter(
      (each) => ts.isExportDeclaration(each) && !each.exportClause,
    );
    return stars
      .map((star) => this.#isOpen(star as ts.ExportDeclaration, visited))
      .every(Boolean);
  }
}

/** Whether a reference is to a value as a whole, with nothing computed from it. */
function isWholeValue({ parent }: ts.Node): boolean {
  return (
    ts.isParameter(parent) ||
    ts.isPropertySignature(parent) ||
    ts.isUnionTypeNode(parent) ||
    ts.isArrayTypeNode(parent)
  );
}
