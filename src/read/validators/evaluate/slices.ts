// Cuts a module into pieces that run alone: one for each top-level declaration.
import { ts } from "ts-morph";
import type { Imported, Outline, Slice } from "./protocol.js";

/** The local name of `export default` with an expression. */
const DEFAULT_EXPORT = "__default";

/** Methods and functions whose last argument is a default value. */
const DEFAULT_METHOD = /^(default|prefault|catch)$/;
const DEFAULT_FUNCTION =
  /^(_default|prefault|catch|optional|exactOptional|nullish|nullable|undefinedable|fallback)(Async)?$/;

export class SlicedModule {
  readonly outline: Outline = {
    declared: [],
    imports: [],
    exports: [],
    stars: [],
    loads: [],
    setup: "",
  };
  readonly #file: ts.SourceFile;
  readonly #declarations = new Map<string, ts.Node[]>();
  /** The statements that declare nothing. */
  readonly #actions: ts.Statement[] = [];

  constructor(path: string, text: string) {
    this.#file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
    for (const statement of this.#file.statements) this.#add(statement);
    this.outline.declared = [...this.#declarations.keys()];
    const setup = this.#actions.filter((action) =>
      /^extendZod\w*\(/.test(action.getText()),
    );
    this.outline.setup = this.#compile(setup);
  }

  /** A name's declaration, and the statements that go on to fill its value. */
  slice(name: string): Slice {
    const declarations = this.#declarations.get(name)!;
    const names = namesOf(declarations[0]!);
    const changes = this.#actions.filter((action) => alters(action, names));
    return { names, code: this.#compile([...declarations, ...changes]) };
  }

  #add(statement: ts.Statement): void {
    const { outline } = this;
    if (ts.isImportDeclaration(statement) && !statement.importClause) {
      const { text } = statement.moduleSpecifier as ts.StringLiteral;
      if (!/\.(s?css|less)$/.test(text)) outline.loads.push(text);
    } else if (ts.isImportDeclaration(statement))
      outline.imports.push(...importsOf(statement));
    else if (ts.isExportDeclaration(statement)) this.#addExports(statement);
    else if (ts.isVariableStatement(statement))
      statement.declarationList.declarations.forEach((node) =>
        this.#declare(node),
      );
    else if (
      ts.isExportAssignment(statement) ||
      ts.isFunctionDeclaration(statement) ||
      ts.isClassDeclaration(statement) ||
      ts.isEnumDeclaration(statement) ||
      ts.isModuleDeclaration(statement)
    )
      this.#declare(statement);
    else if (
      !ts.isInterfaceDeclaration(statement) &&
      !ts.isTypeAliasDeclaration(statement)
    )
      this.#actions.push(statement);
  }

  #declare(node: ts.Declaration): void {
    const flags = ts.getCombinedModifierFlags(node);
    if (flags & ts.ModifierFlags.Ambient) return;
    const isDefault =
      ts.isExportAssignment(node) || flags & ts.ModifierFlags.Default;
    for (const name of namesOf(node)) {
      const earlier = this.#declarations.get(name) ?? [];
      this.#declarations.set(name, [...earlier, node]);
      if (isDefault || flags & ts.ModifierFlags.Export)
        this.outline.exports.push([isDefault ? "default" : name, name]);
    }
  }

  #addExports(statement: ts.ExportDeclaration): void {
    const { exportClause, moduleSpecifier, isTypeOnly } = statement;
    const from = (moduleSpecifier as ts.StringLiteral | undefined)?.text;
    const { exports, stars } = this.outline;
    if (isTypeOnly) return;
    if (!exportClause) stars.push(from!);
    else if (ts.isNamespaceExport(exportClause))
      exports.push([exportClause.name.text, [from!, "*"]]);
    else
      for (const { name, propertyName = name } of exportClause.elements)
        exports.push([
          name.text,
          from ? [from, propertyName.text] : propertyName.text,
        ]);
  }

  #compile(nodes: ts.Node[]): string {
    const code = nodes.map(statementText).join("\n");
    return nodes.some(hasTypeScript)
      ? toJavaScript(code, this.#file.fileName)
      : code;
  }
}

export function toJavaScript(code: string, path: string): string {
  return ts.transpileModule(code, {
    fileName: path.endsWith("x") ? "slice.tsx" : "slice.ts",
    compilerOptions: {
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.Preserve,
      jsx: ts.JsxEmit.React,
    },
  }).outputText;
}

/** Most schemas are plain JavaScript already, which spares starting the emitter. */
function hasTypeScript(node: ts.Node): boolean {
  if (
    ts.isClassLike(node) ||
    ts.isEnumDeclaration(node) ||
    ts.isModuleDeclaration(node) ||
    ts.isNonNullExpression(node) ||
    ts.isTypeParameterDeclaration(node) ||
    (ts.isFunctionDeclaration(node) && !node.body) ||
    (ts.isParameter(node) && node.questionToken) ||
    ts.isJsxOpeningLikeElement(node) ||
    ts.isJsxFragment(node) ||
    ts.isTypeNode(node)
  )
    return true;
  return !!ts.forEachChild(node, hasTypeScript);
}

function importsOf({
  importClause,
  moduleSpecifier,
}: ts.ImportDeclaration): [string, Imported][] {
  const from = (moduleSpecifier as ts.StringLiteral).text;
  const { name, namedBindings } = importClause ?? {};
  const found: [string, Imported][] = name
    ? [[name.text, [from, "default"]]]
    : [];
  if (namedBindings && ts.isNamespaceImport(namedBindings))
    found.push([namedBindings.name.text, [from, "*"]]);
  else
    for (const { name, propertyName = name } of namedBindings?.elements ?? [])
      found.push([name.text, [from, propertyName.text]]);
  return found;
}

function namesOf(node: ts.Node): string[] {
  const { name } = node as ts.NamedDeclaration;
  if (ts.isOmittedExpression(node)) return [];
  if (!name) return [DEFAULT_EXPORT];
  return ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name)
    ? name.elements.flatMap(namesOf)
    : [name.getText()];
}

function statementText(node: ts.Node): string {
  if (ts.isVariableDeclaration(node)) return `var ${textOf(node)};`;
  if (ts.isExportAssignment(node))
    return `var ${DEFAULT_EXPORT} = ${textOf(node.expression)};`;
  const isNameless =
    (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) &&
    !node.name;
  return `${isNameless ? `var ${DEFAULT_EXPORT} = ` : ""}${textOf(node)};`;
}

/** A node's text, with what cannot run inside a function replaced. */
function textOf(root: ts.Node): string {
  const { text } = root.getSourceFile();
  // ArkType checks a default as soon as it is given one.
  const hidesDefaults = !/["']arktype["']/.test(text);
  let [result, done] = ["", root.getStart()];
  const replace = (node: ts.Node, code: string): void => {
    result += text.slice(done, node.getStart()) + code;
    done = node.end;
  };
  const visit = (node: ts.Node): void => {
    const isExportWord =
      node.kind === ts.SyntaxKind.ExportKeyword ||
      node.kind === ts.SyntaxKind.DefaultKeyword;
    // A decorator may register its class somewhere, and no schema needs that.
    if ((isExportWord && node.parent === root) || ts.isDecorator(node))
      replace(node, "");
    else if (ts.isMetaProperty(node) && node.name.text === "meta")
      replace(node, "__importMeta");
    else if (isStaticField(node)) {
      const name = node.name.getText();
      const keep = (value: string) =>
        `Object.defineProperty(this, "${name}", { value: ${value}, writable: true })`;
      const value = `(${textOf(node.initializer)})`;
      replace(
        node,
        `static get ${name}() { return ${keep(value)}.${name}; } static set ${name}(value) { ${keep("value")}; }`,
      );
    } else if (hidesDefaults && isDefaultValue(node))
      replace(node, `__fixedDefault(${fixedPart(node)})`);
    else ts.forEachChild(node, visit);
  };
  ts.forEachChild(root, visit);
  return result + text.slice(done, root.end);
}

/** It becomes a getter, so that a class's schema does not open the client beside it. */
function isStaticField(
  node: ts.Node,
): node is ts.PropertyDeclaration & { initializer: ts.Expression } {
  return (
    ts.isPropertyDeclaration(node) &&
    ts.isIdentifier(node.name) &&
    !!node.initializer &&
    !!(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Static)
  );
}

function isDefaultValue(node: ts.Node): boolean {
  const call = node.parent;
  if (!ts.isCallExpression(call) || call.arguments.at(-1) !== node)
    return false;
  const isMethod = ts.isPropertyAccessExpression(call.expression);
  const name = (isMethod ? call.expression.name : call.expression).getText();
  if (ts.isSpreadElement(node)) return false;
  return call.arguments.length === 1
    ? isMethod && DEFAULT_METHOD.test(name)
    : call.arguments.length === 2 && DEFAULT_FUNCTION.test(name);
}

/** A default that is computed, such as `() => db.nextId()`, is neither run nor shown. */
function fixedPart(value: ts.Node): string {
  const isComputed = (node: ts.Node): boolean =>
    ts.isCallLikeExpression(node) ||
    ts.isFunctionLike(node) ||
    !!ts.forEachChild(node, isComputed);
  return isComputed(value) ? "() => {}" : value.getText();
}

/** Whether a statement assigns to one of the names, or adds to its value. */
function alters(node: ts.Node, names: string[]): boolean {
  const isOurs = (target: ts.Node | undefined): boolean =>
    !!target &&
    (ts.isIdentifier(target)
      ? names.includes(target.text)
      : isOurs((target as ts.PropertyAccessExpression).expression));
  if (ts.isFunctionLike(node) && methodOf(node.parent) !== "forEach")
    return false;
  if (ts.isBinaryExpression(node) && isOurs(node.left)) {
    const { kind } = node.operatorToken;
    if (
      kind >= ts.SyntaxKind.FirstAssignment &&
      kind <= ts.SyntaxKind.LastAssignment
    )
      return true;
  }
  if (ts.isCallExpression(node)) {
    const method = methodOf(node);
    if (method === "assign" && isOurs(node.arguments[0])) return true;
    if (/^(push|unshift|add|set)$/.test(method) && isOurs(node.expression))
      return true;
  }
  return !!ts.forEachChild(node, (child) => alters(child, names));
}

function methodOf(node: ts.Node): string {
  return ts.isCallExpression(node) &&
    ts.isPropertyAccessExpression(node.expression)
    ? node.expression.name.text
    : "";
}
