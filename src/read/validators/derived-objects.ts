// An object made from schemas' types by `extends`, `&`, `Pick`, `Partial` and the like.
import { ts } from "ts-morph";
import {
  reachable,
  resolve,
  type ObjectShape,
  type Property,
} from "../../model/shape.js";
import type { Validator } from "../../model/validator.js";
import { isUndefined, membersOf } from "../read-context.js";
import { isSymbolKeyed } from "../types/members.js";
import { readObject } from "../types/objects.js";
import { Refusal } from "../types/problem.js";
import { withIndexSignature } from "../types/records.js";
import type { ShapeOrRefusal } from "../types/shapes.js";
import type { TypeOrigin } from "../types/type-origin.js";
import type { SchemaMatcher } from "./schema-matcher.js";
import { OWN_SCHEMA_FIX, refuseUse } from "./schema-shapes.js";
import { typeOfUse, type SchemaUse } from "./schema-uses.js";
import { inOrderOf } from "./stated-rules.js";
import { sameMembers, valuesOf } from "./type-relations.js";

/** A property that comes from a schema. */
interface Inherited {
  symbol: ts.Symbol;
  /** The same property in the schema's type. */
  original: ts.Symbol;
  /** The project declares it too, perhaps with a narrower type or with tags. */
  isRedeclared: boolean;
}

/** What one schema adds to the object. */
type Contribution = Pick<
  ObjectShape,
  "properties" | "hidden" | "description"
> & { validators: Validator[] };

/** Undefined if no property comes from any of the schemas. */
export function readDerivedObject(
  schemas: SchemaMatcher,
  type: ts.Type,
  uses: SchemaUse[],
  origin: TypeOrigin | undefined,
): ShapeOrRefusal | undefined {
  const { reader } = schemas;
  const { checker } = reader.readContext;
  const contributions: Contribution[] = [];
  const taken = new Set<string>();
  const seen = new Set<ts.Type>();
  for (const use of uses) {
    const own = checker.getNonNullableType(typeOfUse(checker, use, use.side)!);
    const inherited = inheritedProperties(checker, type, own, use);
    const isKnown =
      use.isGuess && inherited.every(({ symbol }) => taken.has(symbol.name));
    if (inherited.length === 0 || seen.has(own) || isKnown) continue;
    seen.add(own);
    const contribution = isWhole(checker, own, inherited)
      ? wholeSchema(schemas, use)
      : schemaInParts(schemas, use, inherited);
    if (contribution instanceof Refusal) return contribution;
    contributions.push(contribution);
    for (const { symbol, isRedeclared } of inherited)
      if (!isRedeclared) taken.add(symbol.name);
  }
  if (contributions.length === 0) return undefined;

  const names = type.getProperties().map(({ name }) => name);
  const declared = readObject(
    reader,
    type,
    origin,
    names.filter((name) => !taken.has(name)),
  );
  if (declared instanceof Refusal) return declared;
  if (declared.validators)
    return refuseUse(
      uses[0]!,
      "in a class whose decorators or initialisers would have to run as well",
      OWN_SCHEMA_FIX,
    );
  const twice = checkedTwice(declared as ObjectShape, contributions);
  if (twice)
    return refuseUse(
      uses[0]!,
      `whose property \`${twice.name}\` is declared again with a schema's type, and so could be transformed twice`,
      OWN_SCHEMA_FIX,
    );
  const shape = withIndexSignature(
    reader,
    type,
    declared as ObjectShape,
    undefined,
    undefined,
  );
  if (shape instanceof Refusal) return shape;
  const own: ObjectShape =
    shape.kind === "record"
      ? { kind: "object", properties: [], rest: shape.values }
      : (shape as ObjectShape);
  const hidden = [own, ...contributions].flatMap((each) => each.hidden ?? []);
  // A property that is declared again keeps its place, and takes its new type.
  const all = [...contributions, own].flatMap(({ properties }) => properties);
  const byName = new Map(all.map((property) => [property.name, property]));
  const properties = [...byName.values()].filter(
    ({ name }) => !hidden.includes(name),
  );
  return {
    ...own,
    properties,
    hidden: hidden.length > 0 ? hidden : undefined,
    validators: contributions.flatMap(({ validators }) => validators),
  };
}

/** A schema that is known to be synchronous has no callback, and may run again. */
function checkedTwice(
  { properties }: ObjectShape,
  contributions: Contribution[],
): Property | undefined {
  const checked = contributions
    .flatMap(({ validators }) => validators)
    .flatMap(({ keys, property }) => keys ?? property);
  return properties.find(
    ({ name, shape }) =>
      checked.includes(name) &&
      [...reachable(shape)].some(({ validators = [] }) =>
        validators.some(({ timing }) => timing !== "sync"),
      ),
  );
}

function inheritedProperties(
  checker: ts.TypeChecker,
  type: ts.Type,
  source: ts.Type,
  use: SchemaUse,
): Inherited[] {
  const owners = membersOf(source).filter(
    ({ flags }) => flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection),
  );
  return type.getProperties().flatMap((symbol) => {
    const declarations = symbol.declarations ?? [];
    const found = owners.flatMap((owner): Inherited[] => {
      const original = owner.getProperty(symbol.name);
      if (
        !original ||
        isSymbolKeyed(symbol) ||
        original.flags & ts.SymbolFlags.Method
      )
        return [];
      const others = declarations.filter(
        (node) => !original.declarations?.includes(node),
      );
      const isRedeclared = others.some(
        (node) =>
          ts.isPropertySignature(node) || ts.isPropertyDeclaration(node),
      );
      const isShared =
        others.length < declarations.length || declarations.length === 0;
      const overrides =
        isRedeclared &&
        !use.isCut &&
        !use.isNested &&
        checker.isTypeAssignableTo(
          checker.getTypeOfSymbol(symbol),
          checker.getTypeOfSymbol(original),
        );
      return isShared || overrides ? [{ symbol, original, isRedeclared }] : [];
    });
    return found.slice(0, 1);
  });
}

function isOptional(checker: ts.TypeChecker, symbol: ts.Symbol): boolean {
  return (
    !!(symbol.flags & ts.SymbolFlags.Optional) ||
    membersOf(checker.getTypeOfSymbol(symbol)).some(isUndefined)
  );
}

function isUnchanged(
  checker: ts.TypeChecker,
  { symbol, original }: Inherited,
): boolean {
  const [type, source] = [symbol, original].map((each) =>
    checker.getTypeOfSymbol(each),
  );
  // One schema's type may be made twice, as two types that are equal.
  const print = (each: ts.Type) =>
    checker.typeToString(
      checker.getNonNullableType(each),
      undefined,
      ts.TypeFormatFlags.NoTruncation,
    );
  const hasNull = (each: ts.Type) =>
    membersOf(each).some(({ flags }) => flags & ts.TypeFlags.Null);
  return (
    sameMembers(valuesOf(type!), source!) ||
    (hasNull(type!) === hasNull(source!) && print(type!) === print(source!))
  );
}

/** Whether the object has all of the schema's properties as they are, so that the whole schema can run. */
function isWhole(
  checker: ts.TypeChecker,
  source: ts.Type,
  inherited: Inherited[],
): boolean {
  const count = source
    .getProperties()
    .filter((symbol) => !isSymbolKeyed(symbol)).length;
  return (
    !source.isUnion() &&
    inherited.length === count &&
    inherited.every(
      (each) =>
        each.isRedeclared ||
        (isUnchanged(checker, each) &&
          isOptional(checker, each.symbol) ===
            isOptional(checker, each.original)),
    )
  );
}

function wholeSchema(
  { shapes }: SchemaMatcher,
  use: SchemaUse,
): Contribution | Refusal {
  const { checker } = shapes.plain.readContext;
  const input = typeOfUse(checker, use, "input");
  const isNullable = input && membersOf(input).length > 1;
  const shape = shapes.validated(
    use,
    isNullable ? [checker.getNonNullableType(input)] : undefined,
  );
  if (shape instanceof Refusal) return shape;
  if (shape.kind !== "object" || (shape.rest && shape.rest.kind !== "any"))
    return refuseUse(
      use,
      "whose input is no plain object that others could be added to",
      OWN_SCHEMA_FIX,
    );
  const keys = shape.properties.map(({ name }) => name);
  return { ...shape, validators: [{ ...shape.validators![0]!, keys }] };
}

function schemaInParts(
  schemas: SchemaMatcher,
  use: SchemaUse,
  inherited: Inherited[],
): Contribution | Refusal {
  const { shapes } = schemas;
  const { checker } = shapes.plain.readContext;
  const partOf = (name: string): SchemaUse => ({
    ...use,
    keys: [...use.keys, name],
    isCut: false,
    isNested: false,
  });
  const parts = inherited.map(({ symbol }) =>
    shapes.evaluate(partOf(symbol.name)),
  );
  const whole = shapes.evaluate(use);
  const failure = [...parts, whole].find((each) => each instanceof Refusal);
  if (failure || whole instanceof Refusal) return failure!;

  const input = checker.getNonNullableType(typeOfUse(checker, use, "input")!);
  const typed =
    input.flags & ts.TypeFlags.Object || input.isIntersection()
      ? readObject(
          shapes.plain,
          input,
          undefined,
          inherited.map(({ symbol }) => symbol.name),
        )
      : { kind: "any" as const };
  if (typed instanceof Refusal) return typed;
  const source = resolve(shapes.withRules(use, typed, whole.stated));
  if (source.kind !== "object")
    return refuseUse(use, "whose input is no plain object", OWN_SCHEMA_FIX);

  const properties: Property[] = [];
  const validators: Validator[] = [];
  for (const [i, each] of inherited.entries()) {
    const { symbol, original, isRedeclared } = each;
    const { name } = symbol;
    const part = parts[i] as Exclude<(typeof parts)[number], Refusal>;
    const property = source.properties.find((known) => known.name === name);
    const isSame = isRedeclared || isUnchanged(checker, each);
    const optional = isOptional(checker, symbol);
    // `Partial` means "leave as it is", so only a property that must be there gets its default.
    const fills =
      isSame &&
      !optional &&
      !isOptional(checker, original) &&
      part.keepsDefault;
    if (isSame)
      validators.push({
        ...part.validator,
        property: name,
        fills: fills || undefined,
      });
    if (!property && !optional && !fills)
      return refuseUse(
        use,
        `whose property \`${name}\` the model cannot fill, though it is required`,
        OWN_SCHEMA_FIX,
      );
    if (!property) continue;
    const shape = isSame
      ? property.shape
      : schemas.match(valuesOf(checker.getTypeOfSymbol(symbol)), [
          partOf(name),
        ]);
    if (!shape)
      return refuseUse(
        use,
        `whose rules for \`${name}\` cannot be carried over to the type that it has here`,
        OWN_SCHEMA_FIX,
      );
    if (shape instanceof Refusal) return shape.under(name);
    properties.push({
      ...property,
      shape,
      optional: fills ? property.optional : optional || undefined,
      default: fills ? property.default : undefined,
      takesUndefined: undefined,
    });
  }
  const hidden = source.hidden?.filter((name) =>
    inherited.some(({ symbol }) => symbol.name === name),
  );
  return {
    properties: inOrderOf(properties, source.properties),
    hidden,
    validators,
  };
}
