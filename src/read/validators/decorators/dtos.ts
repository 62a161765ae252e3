// A DTO is a class whose fields have decorators of class-validator, class-transformer or Swagger.
import { ts } from "ts-morph";
import { matchesShape } from "../../../model/matches-shape.js";
import {
  reachable,
  type ObjectShape,
  type Property,
} from "../../../model/shape.js";
import { literalValue } from "../../comments/parameter-docs.js";
import { isInstalled } from "../../read-context.js";
import { Refusal } from "../../types/problem.js";
import type { ShapeReader } from "../../types/shapes.js";
import { heritageOf } from "../../types/type-origin.js";
import type { SchemaPlace } from "../evaluate/protocol.js";
import { exportOf, importOf } from "../schema-values.js";
import {
  decoratorsOf,
  isDecorated,
  type FieldDecorator,
} from "./field-decorators.js";
import { DecoratedField, isBoolean, transformsInput } from "./fields.js";

const BEHAVIOUR = ts.SymbolFlags.Method | ts.SymbolFlags.Accessor;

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
    if (!isOverriding && !symbols.some(isDecorated)) return undefined;
    const decorators = new Map(
      symbols.map((symbol) => [symbol, decoratorsOf(reader.reading, symbol)]),
    );
    const isDto = [...decorators.values()]
      .flat()
      .some(
        (each) => each.family !== "class-transformer" || transformsInput(each),
      );
    return isDto ? new Dto(reader, type, decorators) : undefined;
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
      exportOf(reader.reading, node);
    this.#class = found || undefined;
    this.fields = [...decorators.keys()].filter(
      ({ flags }) => !(found && flags & BEHAVIOUR),
    );
  }

  #isConstructible(node: ts.ClassDeclaration): boolean {
    const { checker } = this.#reader.reading;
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
    const { reading } = this.#reader;
    if (node && ts.isCallExpression(node)) {
      const file = reading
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
      (ts.isClassLike(node) ? node : reading.symbolOf(node)?.valueDeclaration);
    if (!declaration || !ts.isClassLike(declaration)) return true;
    return heritageOf(declaration).every((base) =>
      this.#keepsDecorators(
        (base as ts.ExpressionWithTypeArguments).expression,
      ),
    );
  }

  /** Adds what the decorators and initialisers say to the shape of the fields. */
  apply(shape: ObjectShape): ObjectShape | Refusal {
    const canRun =
      !!this.#class &&
      this.#keepsDecorators(this.#type.symbol.valueDeclaration);
    const hasBehaviour = this.fields.length < this.#decorators.size;
    const properties: Property[] = [];
    const unmet: [name: string, FieldDecorator][] = [];
    let [mustRun, fills] = [false, false];
    for (const [symbol, decorators] of this.#decorators) {
      const { name } = symbol;
      const read = shape.properties.find((each) => each.name === name);
      const initial = initialiserOf(symbol);
      fills ||= !!initial && !!this.#class;
      if (!read) {
        // A getter's rule is about the fields that it is computed from.
        if (symbol.flags & BEHAVIOUR)
          unmet.push(
            ...decorators
              .filter(({ family }) => /validator|custom/.test(family))
              .map((each) => [name, each] as [string, FieldDecorator]),
          );
        continue;
      }
      const field = new DecoratedField(this.#reader, read, decorators, canRun);
      let { property } = field;
      unmet.push(
        ...field.unmet.map((each) => [name, each] as [string, FieldDecorator]),
      );
      mustRun ||= field.isLeftToLibrary;
      const transform =
        holdsValidators(read) && decorators.find(transformsInput);
      if (transform)
        return refuse(
          name,
          transform.node,
          "has @Transform around a class with rules of its own, which would run twice",
          "Move the transform to the fields of that class.",
        );

      const mayBeLeftOut =
        initial || decorators.some((each) => each.name === "IsOptional");
      if (initial && !this.#class && this.#type.isClass())
        return refuse(
          name,
          initial,
          "has an initialiser, which only an instance of its class can run",
          CLASS_FIX,
        );
      if (mayBeLeftOut && this.#class) {
        const fallback =
          property.default ?? literalValue(this.#reader.reading, initial);
        const fits =
          fallback !== undefined && matchesShape(property.shape, fallback);
        fills ||= !property.optional;
        property = {
          ...property,
          optional: true,
          default: fits ? fallback : undefined,
        };
      }
      properties.push(property);
    }
    if (unmet[0] && !canRun) {
      const [name, { node, name: decorator }] = unmet[0];
      const reason = `has @${decorator}, which can only be honoured by running it on an instance of its class`;
      return refuse(name, node, reason, CLASS_FIX);
    }
    mustRun ||= unmet.length > 0;
    if (!mustRun && !fills && !hasBehaviour) return { ...shape, properties };

    const packageOf = (family: string) =>
      mustRun ? this.#specifierOf(family) : undefined;
    const transforms = unmet.some(
      ([, each]) => each.family !== "class-validator",
    );
    const asSent = properties.filter(
      (each) => isBoolean(each.shape) || holdsValidators(each),
    );
    const dto = {
      validator: packageOf("class-validator"),
      transformer: transforms ? packageOf("class-transformer") : undefined,
      untransformed: asSent.map(({ name }) => name),
      isInstance: hasBehaviour,
    };
    const imported = importOf(
      this.#reader,
      this.#class!,
      this.#type.symbol.valueDeclaration!,
    );
    if (imported instanceof Refusal) return imported;
    return { ...shape, properties, validators: [{ ...imported, dto }] };
  }

  /** The name that a library is installed under, if the class or a decorator of its own uses it. */
  #specifierOf(family: string): string | undefined {
    const pattern = new RegExp(`/node_modules/((?:@nestjs/)?${family})/`);
    const files = this.#reader.reading.program.getSourceFiles();
    const used = [...this.#decorators.values()]
      .flat()
      .some((each) => each.family === family || each.family === "custom");
    return used
      ? files.map(({ fileName }) => pattern.exec(fileName)?.[1]).find(Boolean)
      : undefined;
  }
}

function holdsValidators({ shape }: Property): boolean {
  return [...reachable(shape)].some(
    ({ kind, validators }) => validators || kind === "ref",
  );
}

/** Not of a field that `PartialType` made optional, where leaving out means "leave as it is". */
function initialiserOf({
  declarations,
  flags,
}: ts.Symbol): ts.Expression | undefined {
  const node = declarations?.find(ts.isPropertyDeclaration);
  const isMadeOptional =
    flags & ts.SymbolFlags.Optional && !node?.questionToken;
  return isMadeOptional ? undefined : node?.initializer;
}

function refuse(
  name: string,
  node: ts.Node,
  reason: string,
  fix: string,
): Refusal {
  return Refusal.of(reason, fix, { node, fatal: true }).under(name);
}
