// Applies one field's decorators to its property.
import type { ts } from "ts-morph";
import {
  combineConstraints,
  CONSTRAINTS,
  listConstraints,
} from "../../../model/constraints.js";
import type { Json } from "../../../model/json.js";
import { matchesShape } from "../../../model/matches-shape.js";
import { resolve, type Property, type Shape } from "../../../model/shape.js";
import type { TextForm } from "../../../model/validator.js";
import { joinText } from "../../../model/wording.js";
import { Refusal } from "../../types/problem.js";
import type { ShapeReader } from "../../types/shapes.js";
import { EvaluationFailure } from "../evaluate/evaluator.js";
import {
  constantOf,
  optionOf,
  type FieldDecorator,
} from "./field-decorators.js";
import { RULES, type Rule } from "./rules.js";
import { onlyParses, textFormOf, transformsInput } from "./transforms.js";

export class DecoratedField {
  property: Property;
  /** The decorators that only the libraries themselves can honour. */
  readonly unmet: FieldDecorator[] = [];
  /** One of its rules is shown but left to class-validator. */
  isLeftToLibrary = false;
  /** class-transformer may have something to do to it. */
  readonly isTransformed: boolean;
  /** Its one transform only parses text, and so does not run. */
  readonly skipsParser: boolean;
  readonly textForm: TextForm | undefined;
  readonly #reader: ShapeReader;

  /** `canRun` says whether the libraries can be run on the class. */
  constructor(
    reader: ShapeReader,
    property: Property,
    decorators: FieldDecorator[],
    canRun: boolean,
  ) {
    this.#reader = reader;
    this.property = property;
    const all = decorators.filter(changesWhatIsChecked);
    const transforms = all.filter(({ family }) => family !== "class-validator");
    this.skipsParser =
      transforms.length === 1 && onlyParses(transforms[0]!, property.shape);
    this.isTransformed = transforms.length > 0 && !this.skipsParser;
    this.textForm = this.isTransformed
      ? textFormOf(reader.readContext, transforms, property.shape)
      : undefined;
    const conditions = all.filter(
      (each) => !this.skipsParser || each !== transforms[0],
    );
    this.unmet.push(...conditions);
    for (const decorator of decorators) {
      if (/swagger|custom/.test(decorator.family)) this.#describe(decorator);
      if (
        decorator.family !== "class-validator" ||
        conditions.includes(decorator)
      )
        continue;
      const rule = this.#ruleOf(decorator);
      const isStated =
        conditions.length > 0 || (canRun && !!rule?.isApproximate);
      // A rule that holds only sometimes is not even shown.
      if (conditions.some(({ name }) => name === "ValidateIf")) continue;
      const isEach = optionOf(decorator, "each")?.getText() === "true";
      const shape =
        rule && this.#apply(this.property.shape, rule, isEach, isStated);
      if (shape) this.property = { ...this.property, shape };
      else this.unmet.push(decorator);
      this.isLeftToLibrary ||= isStated;
    }
  }

  #constant(node: ts.Expression | undefined): unknown {
    return constantOf(this.#reader.readContext, this.#reader.evaluator, node);
  }

  #ruleOf(decorator: FieldDecorator): Rule | undefined {
    const { name, args } = decorator;
    // Options that are not written out may say `each`.
    const last = args.at(-1);
    const type =
      last && this.#reader.readContext.checker.getTypeAtLocation(last);
    const isOpaque =
      type?.getProperty("each") &&
      !/^(true|false)$/.test(optionOf(decorator, "each")?.getText() ?? "");
    if (isOpaque || !Object.hasOwn(RULES, name)) return undefined;
    const isOptions = (node: ts.Expression | undefined) =>
      node === last &&
      !!(optionOf(decorator, "message") ?? optionOf(decorator, "each"));
    try {
      const rule = RULES[name]!((i) =>
        isOptions(args[i]) ? undefined : this.#constant(args[i]),
      );
      const bounds = Object.values(rule?.constraints ?? {});
      return bounds.some((bound) => bound === undefined || Number.isNaN(bound))
        ? undefined
        : rule;
    } catch (error) {
      if (error instanceof EvaluationFailure) return undefined;
      throw error;
    }
  }

  /** Undefined where the type allows a value that the rule is not about. */
  #apply(
    shape: Shape,
    rule: Rule,
    isEach: boolean,
    isStated: boolean,
  ): Shape | undefined {
    const reader = this.#reader;
    const { kind, constraints, values, takesDate } = rule;
    if (shape.kind === "null" || !(kind ?? constraints ?? values)) return shape;
    if (shape.kind === "union") {
      const members = shape.members.map((member) =>
        this.#apply(member, rule, isEach, isStated),
      );
      return members.every((member) => !!member)
        ? reader.intern({ ...shape, members })
        : undefined;
    }
    if (isEach && shape.kind === "array") {
      const items = this.#apply(shape.items, rule, false, isStated);
      return items && reader.intern({ ...shape, items });
    }
    if (values) return isStated ? shape : this.#narrow(shape, values);
    if (takesDate && shape.kind === "builtin") return shape;
    if (shape.kind === "any" || (kind && !isOfKind(resolve(shape), kind)))
      return undefined;
    if (!constraints) return shape;
    if (isStated) {
      const fitting = listConstraints(constraints).filter(
        ([name]) => CONSTRAINTS[name].fits === shape.kind,
      );
      const statedConstraints = combineConstraints(
        shape.statedConstraints,
        Object.fromEntries(fitting),
      );
      return fitting.length > 0
        ? reader.intern({ ...shape, statedConstraints })
        : shape;
    }
    const constrained = reader.constrain(shape, constraints);
    return constrained instanceof Refusal ? undefined : constrained;
  }

  #narrow(shape: Shape, values: unknown[]): Shape | undefined {
    const members =
      shape.kind === "enum"
        ? shape.members.filter(({ value }) => values.includes(value))
        : values
            .filter(
              (value) =>
                typeof value === shape.kind &&
                matchesShape(shape, value as Json),
            )
            .map((value) => ({ value: value as string }));
    if (members.length === 0 || shape.validators) return undefined;
    return this.#reader.intern({
      ...shape,
      kind: "enum",
      members,
      constraints: undefined,
    });
  }

  /** Swagger's texts. A text that cannot be evaluated is no rule, and is only left out. */
  #describe(decorator: FieldDecorator): void {
    const option = (name: string): unknown => {
      const node = optionOf(decorator, name);
      // `new Date()` or a random id would change the catalog at every build.
      if (
        !node ||
        (name === "example" &&
          /\(/.test(node.getText().replace(/(["'`]).*?\1/gs, "")))
      )
        return undefined;
      try {
        return this.#constant(node);
      } catch (error) {
        if (error instanceof EvaluationFailure) return undefined;
        throw error;
      }
    };
    const [text, example] = [
      option("description") ?? option("title"),
      option("example"),
    ];
    const description = joinText(
      this.property.description,
      typeof text === "string" && text !== this.property.description
        ? text
        : undefined,
      option("deprecated") === true ? "Deprecated." : undefined,
      example === undefined
        ? undefined
        : `Example: ${JSON.stringify(example)}.`,
    );
    this.property = { ...this.property, description };
  }
}

/** Whether the field's other rules may see another value than was sent, or none. */
function changesWhatIsChecked(decorator: FieldDecorator): boolean {
  return (
    transformsInput(decorator) ||
    decorator.family === "custom" ||
    decorator.name === "ValidateIf" ||
    !!optionOf(decorator, "validateIf")
  );
}

function isOfKind(shape: Shape, kind: Shape["kind"]): boolean {
  if (shape.kind === "enum")
    return shape.members.every(({ value }) => typeof value === kind);
  return (
    (shape.kind === "tuple"
      ? "array"
      : shape.kind === "record"
        ? "object"
        : shape.kind) === kind
  );
}
