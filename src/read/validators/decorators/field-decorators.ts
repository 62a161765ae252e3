// Finds the decorators of a class's field, and says whose each one is.
import { ts } from "ts-morph";
import { literalValue } from "../../comments/parameter-docs.js";
import { isInstalled, type ReadContext } from "../../read-context.js";
import { EvaluationFailure, type Evaluator } from "../evaluate/evaluator.js";
import { toJavaScript } from "../evaluate/slices.js";

/** `custom` is the project's or a package's own, built on the first two. */
export type Family =
  "class-validator" | "class-transformer" | "swagger" | "custom";

export interface FieldDecorator {
  node: ts.Decorator;
  name: string;
  family: Family;
  args: readonly ts.Expression[];
}

const PACKAGE =
  /\/node_modules\/(?:@nestjs\/)?(class-validator|class-transformer|swagger)\//;
const IMPORTS_VALIDATION =
  /["'](?:@nestjs\/)?class-(?:validator|transformer)["'/]/;

export function isDecorated({ declarations }: ts.Symbol): boolean {
  return !!declarations?.some(
    (node) =>
      ts.isClassElement(node) &&
      (node as ts.PropertyDeclaration).modifiers?.some(ts.isDecorator),
  );
}

/** A field's own decorators and those of the fields that it overrides. An ORM's are left out. */
export function decoratorsOf(
  readContext: ReadContext,
  symbol: ts.Symbol,
): FieldDecorator[] {
  const { checker } = readContext;
  const declarations = new Set(symbol.declarations);
  const found = [...declarations].flatMap((node) =>
    decoratorsOn(readContext, node),
  );
  for (const { parent } of declarations) {
    const base =
      ts.isClassLike(parent) &&
      parent.heritageClauses?.find(
        ({ token }) => token === ts.SyntaxKind.ExtendsKeyword,
      );
    const overridden =
      base &&
      checker.getTypeAtLocation(base.types[0]!).getProperty(symbol.name);
    for (const node of (overridden && overridden.declarations) || []) {
      if (declarations.has(node)) continue;
      declarations.add(node);
      // A subclass's `@Max(50)` replaces its parent's `@Max(5)`.
      const isKept = ({ name, family }: FieldDecorator) =>
        family !== "class-validator" || !found.some((own) => own.name === name);
      found.push(...decoratorsOn(readContext, node).filter(isKept));
    }
  }
  return found;
}

/** The rules on a class itself and on its ancestors, such as "one of these fields". */
export function classRulesOf(
  readContext: ReadContext,
  type: ts.Type,
): FieldDecorator[] {
  const node = type.getSymbol()?.valueDeclaration;
  if (!node || !ts.isClassDeclaration(node)) return [];
  return [
    ...decoratorsOn(readContext, node).filter(
      ({ family, node }) =>
        /validator|custom/.test(family) && isResolved(readContext, node),
    ),
    ...(type.getBaseTypes() ?? []).flatMap((base) =>
      classRulesOf(readContext, base),
    ),
  ];
}

function isResolved(
  readContext: ReadContext,
  { expression }: ts.Decorator,
): boolean {
  const callee = ts.isCallExpression(expression)
    ? expression.expression
    : expression;
  return !!readContext.symbolOf(callee)?.declarations?.length;
}

/** A `@Type(() => Line)` whose class has rules that the field's own type lacks. */
export function strayNestedType(
  readContext: ReadContext,
  symbol: ts.Symbol,
  decorators: FieldDecorator[],
): FieldDecorator | undefined {
  const { checker } = readContext;
  const decorator = decorators.find(({ name }) => name === "Type");
  const [thunk] = decorator?.args ?? [];
  if (!thunk || !decorators.some(({ name }) => name === "ValidateNested"))
    return undefined;
  const [call] = checker.getTypeAtLocation(thunk).getCallSignatures();
  const [construct] = call?.getReturnType().getConstructSignatures() ?? [];
  const ruled = (construct?.getReturnType().getProperties() ?? []).filter(
    (field) =>
      decoratorsOf(readContext, field).some(({ family }) =>
        /validator|custom/.test(family),
      ),
  );
  const types = new Set([checker.getTypeOfSymbol(symbol)]);
  for (const type of types) {
    const parts = type.isUnion()
      ? type.types
      : (type as ts.TypeReference).target && type.flags & ts.TypeFlags.Object
        ? checker.getTypeArguments(type as ts.TypeReference)
        : [];
    for (const part of [...parts, type.getStringIndexType() ?? type])
      types.add(part);
  }
  const isRead = ({ name }: ts.Symbol) =>
    [...types].some((type) => {
      const field = type.getProperty(name);
      return field && decoratorsOf(readContext, field).length > 0;
    });
  return ruled.length > 0 && !ruled.some(isRead) ? decorator : undefined;
}

function decoratorsOn(
  readContext: ReadContext,
  owner: ts.Node,
): FieldDecorator[] {
  return (
    (ts.canHaveDecorators(owner) && ts.getDecorators(owner)) ||
    []
  ).flatMap((node) => {
    const { expression } = node;
    const isCall = ts.isCallExpression(expression);
    const callee = isCall ? expression.expression : expression;
    const target = readContext.symbolOf(callee);
    const family = familyOf(readContext, target, new Set());
    const name = family === "custom" ? callee.getText() : target?.name;
    return family
      ? {
          node,
          name: name!,
          family,
          args: isCall ? expression.arguments : [],
        }
      : [];
  });
}

function familyOf(
  readContext: ReadContext,
  symbol: ts.Symbol | undefined,
  seen: Set<ts.Node>,
): Family | undefined {
  const declarations = symbol?.declarations ?? [];
  // One that does not resolve may well be a rule.
  if (declarations.length === 0) return seen.size === 0 ? "custom" : undefined;
  const file = declarations[0]!.getSourceFile();
  const known = PACKAGE.exec(file.fileName)?.[1];
  if (known) return known as Family;
  // Projects that also run in a browser put a stand-in in its place.
  if (/^ApiProperty(Optional)?$/.test(symbol!.name)) return "swagger";
  if (isInstalled(file) || file.isDeclarationFile)
    return IMPORTS_VALIDATION.test(file.text) ||
      (seen.size === 0 && /^Is[A-Z]/.test(symbol!.name))
      ? "custom"
      : undefined;
  const validates = (node: ts.Node): boolean => {
    if (ts.isTypeNode(node)) return false;
    if (!ts.isIdentifier(node)) return !!ts.forEachChild(node, validates);
    const used = readContext.symbolOf(node);
    const isCode =
      used && used.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Variable);
    return (
      !!isCode && (familyOf(readContext, used, seen) ?? "swagger") !== "swagger"
    );
  };
  return declarations.some(
    (node) => !seen.has(node) && seen.add(node) && validates(node),
  )
    ? "custom"
    : undefined;
}

/** The option `name` among a decorator's arguments. */
export function optionOf(
  { args }: FieldDecorator,
  name: string,
): ts.Expression | undefined {
  const last = args.at(-1);
  const options =
    last && ts.isObjectLiteralExpression(last) ? last.properties : [];
  const option = options.find(
    (each) => each.name?.getText().replace(/["']/g, "") === name,
  );
  return (
    option &&
    ((option as ts.PropertyAssignment).initializer ??
      (option.name as ts.Identifier))
  );
}

/** The value of an argument. Throws an `EvaluationFailure` if it has none at build time. */
export function constantOf(
  readContext: ReadContext,
  evaluator: Evaluator,
  node: ts.Expression | undefined,
): unknown {
  const literal = literalValue(readContext, node);
  if (!node || literal !== undefined) return literal;
  const { fileName } = node.getSourceFile();
  const code = toJavaScript(`var __value = ${node.getText()};`, fileName);
  const value = evaluator.ask("constant", fileName, `${code}\nreturn __value;`);
  if (value instanceof EvaluationFailure) throw value;
  return value;
}
