// Turns one use of a schema into the shape of its input and the validator that runs it.
import { ts } from "ts-morph";
import { shapeFromJsonSchema } from "../../import/schema/index.js";
import { FORMATS } from "../../model/constraints.js";
import { isJsonObject, type Json } from "../../model/json.js";
import {
  hiddenKeys,
  reachable,
  resolve,
  type Shape,
} from "../../model/shape.js";
import type { Validator } from "../../model/validator.js";
import { isInstalled, membersOf } from "../read-context.js";
import { Refusal } from "../types/problem.js";
import type { ShapeOrRefusal, ShapeReader } from "../types/shapes.js";
import { EvaluationFailure } from "./evaluate/evaluator.js";
import { NO_THREAD, NOT_STANDARD, UNCHECKABLE } from "./evaluate/protocol.js";
import { hasAsyncCallback } from "./async-callbacks.js";
import { typeOfUse, type SchemaUse } from "./schema-uses.js";
import { exportOf, importOf } from "./schema-values.js";
import { StatedRules } from "./stated-rules.js";

export interface Evaluated {
  validator: Validator;
  /** What its JSON Schema says. */
  stated: Shape | undefined;
  /** Whether running it on nothing gives the property's default. */
  keepsDefault: boolean;
}

export function refuseUse(
  { schema: { node } }: SchemaUse,
  reason: string,
  fix: string,
): Refusal {
  const name = ts.isClassLike(node) ? node.name : node;
  const text = name?.getText().replace(/\s+/g, " ") ?? "";
  const shown = text.length > 40 ? `${text.slice(0, 39)}…` : text;
  return Refusal.of(`comes from the schema \`${shown}\`, ${reason}`, fix, {
    node: isInstalled(node.getSourceFile()) ? undefined : node,
    fatal: true,
  });
}

export const OWN_SCHEMA_FIX =
  "Export a schema for exactly this type, as made by .pick(), .partial() or .extend(), and infer the type from that.";

export class SchemaShapes {
  /** Reads types as they are, without looking for schemas. */
  readonly plain: ShapeReader;

  constructor(plain: ShapeReader) {
    this.plain = plain;
  }

  /** The shape of `inputs`, which are all or some members of the schema's input type. */
  validated(use: SchemaUse, inputs?: readonly ts.Type[]): ShapeOrRefusal {
    const evaluated = this.evaluate(use);
    if (evaluated instanceof Refusal) return evaluated;
    const { checker } = this.plain.readContext;
    const input = typeOfUse(checker, use, "input") ?? checker.getUnknownType();
    const typed = this.plain.read(inputs ?? membersOf(input), undefined);
    if (typed instanceof Refusal) return typed;
    const shape = resolve(this.withRules(use, typed, evaluated.stated));
    // Arguments are an object whatever else a preprocess step would take.
    const takesAnyJson =
      shape.kind === "object" ? undefined : shape.takesAnyJson;
    return this.plain.intern({
      ...shape,
      takesAnyJson,
      validators: [evaluated.validator],
    });
  }

  withRules(use: SchemaUse, typed: Shape, stated: Shape | undefined): Shape {
    const { plain } = this;
    const hidden = () => {
      const output = typeOfUse(plain.readContext.checker, use, "output");
      const shape = output && plain.read(membersOf(output), undefined);
      return shape && !(shape instanceof Refusal)
        ? hiddenKeys(reachable(shape))
        : [];
    };
    return new StatedRules((shape) => plain.intern(shape), hidden).apply(
      typed,
      stated,
    );
  }

  evaluate(use: SchemaUse): Evaluated | Refusal {
    const { readContext, evaluator } = this.plain;
    const { node, members, decodes } = use.schema;
    const place = exportOf(readContext, node, members);
    if (!place)
      return refuseUse(
        use,
        "which no module exports, so no call could be checked against it",
        isInstalled(node.getSourceFile())
          ? "Its package keeps it private. Write the type out, or infer it from a schema of your own."
          : "Put it in an exported constant, as in `export const Order = z.object(…)`, and infer the type from that.",
      );
    const failed = ({ reason }: EvaluationFailure) =>
      refuseUse(use, `which could not be evaluated: ${reason}`, fixFor(reason));
    const part =
      use.keys.length > 0
        ? evaluator.ask("findPart", place, use.keys)
        : { steps: [], keepsDefault: true };
    if (part instanceof EvaluationFailure) return failed(part);
    if ("obstacle" in part)
      return refuseUse(
        use,
        `which cannot be used in part, because ${part.obstacle}`,
        OWN_SCHEMA_FIX,
      );
    const description = evaluator.ask("describe", place, part.steps);
    if (description instanceof EvaluationFailure) return failed(description);

    const imported = importOf(this.plain, place, node);
    if (imported instanceof Refusal) return imported;
    const { jsonSchema, typeBox, isZod } = description;
    const timing =
      description.timing ??
      (isZod && hasAsyncCallback(readContext, use) ? "async" : undefined);
    const origin = {
      name: place.path.join("."),
      at: readContext.positionOf(node),
    };
    return {
      validator: {
        ...imported,
        part: part.steps.length > 0 ? part.steps : undefined,
        timing,
        keepsInput: use.side === "input" || undefined,
        typeBox: typeBox
          ? { package: typeBox, decodes, formats: formatsIn(jsonSchema) }
          : undefined,
      },
      stated:
        jsonSchema === undefined
          ? undefined
          : shapeFromJsonSchema(withoutDefault(jsonSchema), origin),
      keepsDefault: part.keepsDefault,
    };
  }
}

function fixFor(reason: string): string {
  if (reason === NOT_STANDARD)
    return "Export it as one, as Effect's toStandardSchemaV1 makes, and infer the type from that. Or write the type out, with tags for its rules.";
  if (reason.startsWith(NO_THREAD)) return "Install toolwright again.";
  if (reason.startsWith(UNCHECKABLE))
    return "Put the schema that is meant in its place, or use Type.Module.";
  return "The build runs the schema and what it is made from, with no environment variables. Make it from constants, and move whatever needs more into a refinement.";
}

/** Only a property can be left out, and its owner's schema states its default. */
function withoutDefault(schema: Json): Json {
  if (!isJsonObject(schema)) return schema;
  const { default: _, ...others } = schema;
  return others;
}

function formatsIn(schema: Json | undefined): string[] {
  const text = JSON.stringify(schema);
  return [...FORMATS.keys()].filter((name) =>
    text.includes(`"format":"${name}"`),
  );
}
