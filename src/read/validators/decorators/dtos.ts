// A DTO is a class whose fields have decorators of class-validator, class-transformer or Swagger,
// or an exported one that has only fields, some with initialisers.
import { ts } from "ts-morph";
import { matchesShape } from "../../../model/matches-shape.js";
import {
  orNull,
  reachable,
  type ObjectShape,
  type Property,
} from "../../../model/shape.js";
import type { TextForm } from "../../../model/validator.js";
import { literalValue } from "../../comments/parameter-docs.js";
import { linksOf } from "../../program/compiler-internals.js";
import { isInstalled } from "../../read-context.js";
import { Refusal } from "../../types/problem.js";
import type { ShapeReader } from "../../types/shapes.js";
import { heritageOf } from "../../types/type-origin.js";
import type { SchemaPlace } from "../evaluate/protocol.js";
import { exportOf, importOf } from "../schema-values.js";
import {
  classRulesOf,
  decoratorsOf,
  isDecorated,
  optionOf,
  strayNestedType,
  type Family,
  type FieldDecorator,
} from "./field-decorators.js";
import { DecoratedField } from "./fields.js";
import { transformsInput } from "./transforms.js";

const BEHAVIOUR = ts.SymbolFlags.Method | ts.SymbolFlags.Accessor;

const PLAIN_KINDS = /^(string|number|boolean|enum|null|union|array)$/;

const CLASS_FIX =
  "Export the class, give it no required constructor parameter, and use it whole or through Nest's PartialType or PickType.";

export class Dto {
  /** The members that the model fills. */
  readonly fields: ts.Symbol[];
  readonly #reader: ShapeReader;
  readonly #decorators: Map<ts.Symbol, FieldDecorator[]>;
  /** Absent where generated code cannot make an instance. */
  readonly #class: SchemaPlace | undefined;
  readonly #type: ts.Type;

  /** Undefined for any other object type. */
  static of(
    reader: ShapeReader,
    type: ts.Type,
    symbols: ts.Symbol[],
  ): Dto | undefined {
    const isOverriding = type.isClass() && !!type.getBaseTypes()?.length;
    // With methods and no decorator, it is more likely a service than data.
    const hasDefaults =
      type.isClass() &&
      symbols.some(initialiserOf) &&
      !symbols.some(({ flags }) => flags & BEHAVIOUR);
    const hasClassRules = classRulesOf(reader.readContext, type).length > 0;
    if (
      !isOverriding &&
      !hasDefaults &&
      !hasClassRules &&
      !symbols.some(isDecorated)
    )
      return undefined;
    const decorators = new Map(
      symbols.map((symbol) => [
        symbol,
        decoratorsOf(reader.readContext, symbol),
      ]),
    );
    const isDto =
      hasClassRules ||
      [...decorators.values()]
        .flat()
        .some(
          (each) =>
            each.family !== "class-transformer" || transformsInput(each),
        );
    const dto =
      isDto || hasDefaults ? new Dto(reader, type, decorators) : undefined;
    return isDto || (dto && dto.#class) ? dto : undefined;
  }

  private constructor(
    reader: ShapeReader,
    type: ts.Type,
    decorators: Map<ts.Symbol, FieldDecorator[]>,
  ) {
    this.#reader = reader;
    this.#decorators = decorators;
    this.#type = type;
    const node = type.getSymbol()?.valueDeclaration;
    const found =
      node &&
      ts.isClassDeclaration(node) &&
      this.#isConstructible(node) &&
      exportOf(reader.readContext, node);
    this.#class = found || undefined;
    this.fields = [...decorators.keys()].filter(
      ({ flags }) => !(found && flags & BEHAVIOUR),
    );
  }

  #isConstructible(node: ts.ClassDeclaration): boolean {
    const { checker } = this.#reader.readContext;
    const [signature] = checker
      .getTypeOfSymbol(this.#type.symbol)
      .getConstructSignatures();
    const parameters = signature?.declaration?.parameters ?? [];
    return (
      !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Abstract) &&
      parameters.every(
        (each) =>
          ts.isParameter(each) &&
          (each.dotDotDotToken || checker.isOptionalParameter(each)),
      )
    );
  }

  /** The project's own mixin may copy a class's fields without its decorators. */
  #keepsDecorators(node: ts.Node | undefined): boolean {
    const { readContext } = this.#reader;
    if (node && ts.isCallExpression(node)) {
      const file = readContext
        .symbolOf(node.expression)
        ?.declarations?.[0]?.getSourceFile();
      return (
        !!file &&
        isInstalled(file) &&
        node.arguments.every((each) => this.#keepsDecorators(each))
      );
    }
    const declaration =
      node &&
      (ts.isClassLike(node)
        ? node
        : readContext.symbolOf(node)?.valueDeclaration);
    if (!declaration || !ts.isClassLike(declaration)) return true;
    return heritageOf(declaration).every((base) =>
      this.#keepsDecorators(
        (base as ts.ExpressionWithTypeArguments).expression,
      ),
    );
  }

  /** Adds what the decorators and initialisers say to the shape of the fields. */
  apply(shape: ObjectShape): ObjectShape | Refusal {
    const node = this.#type.symbol?.valueDeclaration;
    const canRun = !!this.#class && this.#keepsDecorators(node);
    const fields = new Map<ts.Symbol, DecoratedField>();
    const [classRule] = classRulesOf(this.#reader.readContext, this.#type);
    if (classRule && !canRun) return needsInstance(classRule);
    let mustRun = !!classRule;
    for (const [symbol, decorators] of this.#decorators) {
      const property = shape.properties.find(
        ({ name }) => name === symbol.name,
      );
      const field =
        property &&
        new DecoratedField(this.#reader, property, decorators, canRun);
      // A getter's rule is about the fields that it is computed from.
      const unmet =
        field?.unmet ??
        decorators.filter(
          ({ family }) =>
            symbol.flags & BEHAVIOUR && /validator|custom/.test(family),
        );
      const refusal = this.#refusalOf(
        symbol,
        field,
        canRun ? undefined : unmet[0],
      );
      if (refusal) return refusal;
      if (field) fields.set(symbol, field);
      mustRun ||= unmet.length > 0 || !!field?.isLeftToLibrary;
    }
    const properties = Array.from(fields, ([symbol, { property }]) =>
      this.#withDefault(symbol, this.#withPresence(symbol, property)),
    );
    const isInstance = this.fields.length < this.#decorators.size;
    const fills =
      this.fields.some(initialiserOf) ||
      [...fields.values()].some(
        ({ property }, i) => !property.optional && properties[i]!.optional,
      );
    const validator = mustRun
      ? this.#specifierOf("class-validator")
      : undefined;
    if (!this.#class || !(mustRun || fills || isInstance))
      return { ...shape, properties };

    const transformed = [...fields.values()]
      .filter(
        ({ isTransformed, property }) =>
          isTransformed && !holdsValidators(property),
      )
      .map(({ property }) => property.name);
    // A transform may look at the other fields, but the library would spoil all but the plainest.
    const isPlain = ({
      property: { name, shape },
      skipsParser,
    }: DecoratedField) =>
      transformed.includes(name) ||
      (!skipsParser &&
        [...reachable(shape)].every(({ kind }) => PLAIN_KINDS.test(kind)));
    const dto = {
      validator,
      transformer:
        transformed.length > 0
          ? this.#specifierOf("class-transformer")
          : undefined,
      untransformed: [...fields.values()]
        .filter((each) => !isPlain(each))
        .map(({ property }) => property.name),
      asText: [...fields.values()].flatMap(
        ({ property: { name }, textForm }) =>
          textForm && transformed.includes(name)
            ? [[name, textForm] as [string, TextForm]]
            : [],
      ),
      withoutDefault: this.fields
        .filter(isMadeOptional)
        .map(({ name }) => name),
      isInstance,
    };
    if (mustRun && !validator && !dto.transformer)
      return Refusal.of(
        "has decorators whose library cannot be found",
        "Install class-validator, and check the decorators' imports.",
        { node, fatal: true },
      );
    const imported = importOf(this.#reader, this.#class, node!);
    if (imported instanceof Refusal) return imported;
    return { ...shape, properties, validators: [{ ...imported, dto }] };
  }

  #refusalOf(
    symbol: ts.Symbol,
    field: DecoratedField | undefined,
    unmet: FieldDecorator | undefined,
  ): Refusal | undefined {
    const refuse = (node: ts.Node, reason: string, fix = CLASS_FIX) =>
      Refusal.of(reason, fix, { node, fatal: true }).under(symbol.name);
    if (unmet) return needsInstance(unmet).under(symbol.name);
    const stray =
      field &&
      strayNestedType(
        this.#reader.readContext,
        symbol,
        this.#decorators.get(symbol)!,
      );
    if (stray)
      return refuse(
        stray.node,
        "has @Type with a class whose rules its own type does not have",
        "Declare the field with that class as its type.",
      );
    const initial = field && initialiserOf(symbol);
    if (initial && !this.#class && this.#type.isClass())
      return refuse(
        initial,
        "has an initialiser, which only an instance of its class can run",
      );
    const transform =
      field?.isTransformed &&
      holdsValidators(field.property) &&
      field.unmet.find(transformsInput);
    return transform
      ? refuse(
          transform.node,
          "has @Transform around a type with rules of its own, which would run twice",
          "Move the transform to the fields of that type.",
        )
      : undefined;
  }

  /** `@IsNotEmpty()` and `@IsDefined()` refuse a field that is left out or null, whatever its type. */
  #withPresence(symbol: ts.Symbol, property: Property): Property {
    const decorators = this.#decorators.get(symbol)!;
    const isDemanded = decorators.some(
      (each) =>
        /^Is(NotEmpty|Defined)$/.test(each.name) &&
        !["groups", "validateIf"].some((name) => optionOf(each, name)),
    );
    // A mapped type, such as PartialType's, may have made it optional on purpose.
    const isExcused =
      (property.optional && isMapped(symbol)) ||
      decorators.some(
        ({ name, family }) =>
          family === "custom" ||
          /^(IsOptional|ValidateIf|Transform)$/.test(name),
      );
    if (!isDemanded || isExcused) return property;
    const shape = orNull(property.shape) ?? property.shape;
    return {
      ...property,
      shape,
      optional: undefined,
      takesUndefined: undefined,
    };
  }

  #withDefault(symbol: ts.Symbol, property: Property): Property {
    const initial = initialiserOf(symbol);
    const isOptional = this.#decorators
      .get(symbol)!
      .some(({ name }) => name === "IsOptional");
    if (!this.#class || !(initial || isOptional)) return property;
    const fallback =
      property.default ?? literalValue(this.#reader.readContext, initial);
    const fits =
      fallback !== undefined && matchesShape(property.shape, fallback);
    return {
      ...property,
      optional: true,
      default: fits ? fallback : undefined,
    };
  }

  /** The name that a library is installed under, if the class may use it. */
  #specifierOf(family: Family): string | undefined {
    const decorators = [
      ...this.#decorators.values(),
      classRulesOf(this.#reader.readContext, this.#type),
    ].flat();
    const user =
      decorators.find((each) => each.family === family) ??
      decorators.find((each) => each.family === "custom");
    if (!user) return undefined;
    const { fileName, text } = user.node.getSourceFile();
    const specifier = text.includes(`@nestjs/${family}`)
      ? `@nestjs/${family}`
      : family;
    return this.#reader.evaluator.canImport(specifier, fileName)
      ? specifier
      : undefined;
  }
}

function needsInstance({ name, node }: FieldDecorator): Refusal {
  return Refusal.of(
    `has @${name}, which can only be honoured by running it on an instance of its class`,
    CLASS_FIX,
    { node, fatal: true },
  );
}

function holdsValidators({ shape }: Property): boolean {
  return [...reachable(shape)].some(
    ({ kind, validators }) => validators || kind === "ref",
  );
}

/** A field with an initialiser under `PartialType`, where leaving out means "leave as it is". */
function isMadeOptional({ declarations, flags }: ts.Symbol): boolean {
  const node = declarations?.find(ts.isPropertyDeclaration);
  const isOptional = !!(flags & ts.SymbolFlags.Optional);
  return isOptional && !!node?.initializer && !node.questionToken;
}

function isMapped(symbol: ts.Symbol): boolean {
  const { mappedType, origins } = linksOf(symbol);
  return !!mappedType || origins.some(isMapped);
}

function initialiserOf(symbol: ts.Symbol): ts.Expression | undefined {
  const node = symbol.declarations?.find(ts.isPropertyDeclaration);
  const value = node?.initializer;
  if (!value || isMadeOptional(symbol)) return undefined;
  // `readonly kind = "card"` is a union's tag, which the model has to send.
  const isTag =
    ts.isStringLiteralLike(value) &&
    !node.type &&
    ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Readonly;
  const isConstant =
    ts.isAsExpression(value) &&
    ts.isStringLiteralLike(value.expression) &&
    ts.isConstTypeReference(value.type);
  return isTag || isConstant ? undefined : value;
}
