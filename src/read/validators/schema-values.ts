// What the checker knows of a schema value: its types, and who exports it.
import { ts } from "ts-morph";
import type { SchemaPlace } from "./evaluate/protocol.js";
import { isInstalled, type ReadContext } from "../read-context.js";
import type { ExportedValue } from "../../model/validator.js";
import { Refusal } from "../types/problem.js";
import type { ShapeReader } from "../types/shapes.js";

export type Side = "input" | "output";

/** A schema as the source names it. */
export interface SchemaValue {
  /** Where it is named or written. */
  node: ts.Node;
  /** The members that lead from `node` to the schema. */
  members: string[];
  /** The type was made by TypeBox's `StaticDecode`. */
  decodes: boolean;
  input: ts.Type;
  output: ts.Type;
}

/** The properties that tell a schema, of which the first has its type. */
const FOREIGN_SCHEMAS = [
  ["Type", "Encoded", "ast"],
  ["_A", "_O", "decode"],
  ["TYPE", "refiner"],
  ["__outputType", "validateSync"],
];

/** Whether any file could declare a schema, so that other projects need not look for one. */
export function mayHoldSchemas(program: ts.Program): boolean {
  return program
    .getSourceFiles()
    .some(
      ({ fileName, text }) =>
        /\/(zod|typebox|effect|io-ts|superstruct|yup)\//.test(fileName) ||
        text.includes("~standard"),
    );
}

export function propertyType(
  checker: ts.TypeChecker,
  owner: ts.Type | undefined,
  ...path: string[]
): ts.Type | undefined {
  return path.reduce((type, name) => {
    const symbol = type && checker.getNonNullableType(type).getProperty(name);
    return symbol && checker.getTypeOfSymbol(symbol);
  }, owner);
}

/**
 * The types that a schema of this type takes and gives. TypeBox computes them
 * outside the schema, so `inferred` is the type that was made from it.
 */
export function sidesOf(
  checker: ts.TypeChecker,
  type: ts.Type,
  inferred?: () => Record<Side, ts.Type>,
): Record<Side, ts.Type> | undefined {
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)))
    return undefined;
  const has = (name: string) => !!type.getProperty(name);
  const at = (...path: string[]) =>
    propertyType(checker, type, ...path) ?? checker.getUnknownType();
  if (has("_def") && has("_output"))
    return { input: at("_input"), output: at("_output") };
  if (has("~standard"))
    return {
      input: at("~standard", "types", "input"),
      output: at("~standard", "types", "output"),
    };
  // Effect, io-ts, Superstruct and older Yup are found so as to be refused.
  const foreign = FOREIGN_SCHEMAS.find((names) => names.every(has));
  if (foreign) return { input: at(foreign[0]!), output: at(foreign[0]!) };
  if (!has("~kind") && !(has("static") && has("params"))) return undefined;
  return inferred?.() ?? { input: at("static"), output: at("static") };
}

/** How generated code can import a value. Undefined if no module exports it. */
export function exportOf(
  readContext: ReadContext,
  node: ts.Node,
  members: string[] = [],
): SchemaPlace | undefined {
  const { name } = node as ts.NamedDeclaration;
  let symbol = readContext.symbolOf(ts.isClassLike(node) && name ? name : node);
  if (ts.isShorthandPropertyAssignment(node.parent)) {
    const { checker } = readContext;
    symbol = checker.getShorthandAssignmentValueSymbol(node.parent);
    if (symbol && symbol.flags & ts.SymbolFlags.Alias)
      symbol = checker.getAliasedSymbol(symbol);
  }
  const file = symbol?.valueDeclaration?.getSourceFile();
  const found =
    file &&
    (isInstalled(file)
      ? packageExport(readContext, symbol!)
      : ownExport(readContext, file, symbol!));
  if (found) return { ...found, path: [...found.path, ...members] };
  const declaration = symbol?.valueDeclaration;
  const namespace =
    declaration && ts.findAncestor(declaration.parent, ts.isModuleDeclaration);
  if (
    namespace &&
    ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Export
  )
    return exportOf(readContext, namespace.name, [symbol!.name, ...members]);
  if (ts.isQualifiedName(node))
    return exportOf(readContext, node.left, [node.right.text, ...members]);
  if (ts.isPropertyAccessExpression(node))
    return exportOf(readContext, node.expression, [node.name.text, ...members]);
  return undefined;
}

/** A value of another workspace package is imported by that package's name. */
export function importOf(
  { packages }: ShapeReader,
  { module, from, path: [name, ...members] }: SchemaPlace,
  node: ts.Node,
): ExportedValue | Refusal {
  const found = module === from ? packages.find(module, name!) : undefined;
  if (!found) return { module, path: [name!, ...members] };
  if ("specifier" in found)
    return { module: found.specifier, path: [...found.path, ...members] };
  const reason = `has rules that cannot be run. ${found.message.slice(0, -1)}`;
  return Refusal.of(reason, found.fix, { node, fatal: true });
}

function ownExport(
  { checker }: ReadContext,
  file: ts.SourceFile,
  symbol: ts.Symbol,
): SchemaPlace | undefined {
  const exports = checker.getSymbolAtLocation(file)?.exports?.values() ?? [];
  const name = nameAmong(checker, [...exports], symbol);
  const { fileName } = file;
  return name ? { module: fileName, path: [name], from: fileName } : undefined;
}

/** A package's schema is imported as the project imports that package. */
function packageExport(
  { checker, program }: ReadContext,
  symbol: ts.Symbol,
): SchemaPlace | undefined {
  for (const file of program.getSourceFiles())
    for (const statement of isInstalled(file) ? [] : file.statements) {
      const { moduleSpecifier } = statement as ts.ImportDeclaration;
      const module =
        moduleSpecifier && checker.getSymbolAtLocation(moduleSpecifier);
      const home = module?.valueDeclaration?.getSourceFile();
      if (!home || !isInstalled(home)) continue;
      const name = nameAmong(
        checker,
        checker.getExportsOfModule(module!),
        symbol,
      );
      const { text } = moduleSpecifier as ts.StringLiteral;
      if (name) return { module: text, path: [name], from: file.fileName };
    }
  return undefined;
}

function nameAmong(
  checker: ts.TypeChecker,
  exports: ts.Symbol[],
  { valueDeclaration }: ts.Symbol,
): string | undefined {
  const isIt = (symbol: ts.Symbol) =>
    symbol.valueDeclaration === valueDeclaration;
  const isAliasOfIt = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias &&
    !symbol.declarations?.some(ts.isTypeOnlyImportOrExportDeclaration) &&
    isIt(checker.getAliasedSymbol(symbol));
  return (exports.find(isIt) ?? exports.find(isAliasOfIt))?.name;
}
