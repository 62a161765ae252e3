import { ts } from "ts-morph";
import { isJsonObject } from "../../model/json.js";
import { lowerFirstWord, UniqueNames } from "../../model/names.js";
import { resolve, type ObjectShape, type Property } from "../../model/shape.js";
import type { Parameter } from "../../model/tool.js";
import type { ToolDeclaration } from "./declarations.js";
import {
  combineAnnotations,
  type ValueAnnotations,
} from "../comments/annotations.js";
import {
  literalValue,
  parameterDocs,
  type ParameterDoc,
} from "../comments/parameter-docs.js";
import { doubtAboutName } from "./guards/identities.js";
import { PartDocs } from "./part-docs.js";
import { IMPLICIT_ANY, Refusal, usersOwn } from "../types/problem.js";
import { isUndefined, membersOf } from "../read-context.js";
import type { ShapeReader } from "../types/shapes.js";
import { namesOf, type SignatureParameter } from "./signature-parameters.js";
import { siteOf, type TypeOrigin } from "../types/type-origin.js";

export interface Signature {
  arguments: ObjectShape;
  parameters: Parameter[];
  documented: string[];
}

/** Makes a tool's arguments of the parameters that the model fills. */
export function readParameters(
  reader: ShapeReader,
  tool: ToolDeclaration,
  parameters: SignatureParameter[],
): Signature {
  const { readContext } = reader;
  const docs = parameterDocs(tool.doc);
  const names = namesOf(parameters);
  const partial = new Map<string, ParameterDoc>();
  // A destructured parameter goes by whichever name `@param` has to spare.
  const spare: string[] = [];
  docs.forEach((doc, key) => {
    const root = key.split(".")[0]!;
    if (!names.includes(key)) partial.set(key, doc);
    if (!names.includes(root)) spare.push(root);
  });
  let madeUp: UniqueNames | undefined;
  const filled: {
    parameter: SignatureParameter;
    property: Property;
    index: number;
  }[] = [];
  const partDocs = new PartDocs(reader, tool, partial);
  let isComplete = true;
  const sources = parameters.map((parameter, index): Parameter => {
    const inline = combineAnnotations(
      parameter.own && reader.annotationReader.of(parameter.own),
      parameter.declaration !== parameter.own &&
        ts.isParameter(parameter.declaration)
        ? reader.annotationReader.of(parameter.declaration)
        : undefined,
    );
    if (parameter.supplied) return parameter.supplied;

    const origin = reader.source.follow(
      siteOf(parameter.declaration, undefined),
    );
    const isProperty = (key: string) =>
      !!readContext.checker
        .getNonNullableType(parameter.type())
        .getProperty(key);
    const name =
      parameter.name ??
      spare.find(
        (key) =>
          !isProperty(key) &&
          !filled.some(({ property }) => property.name === key),
      ) ??
      (madeUp ??= new UniqueNames([...names, ...spare])).take(
        origin.name ? lowerFirstWord(origin.name) : `arg${index + 1}`,
      );
    const doc = docs.get(name);
    const annotations = combineAnnotations(
      doc && reader.annotationReader.fromDoc(doc, parameter.declaration),
      combineAnnotations(inline, parameter.inherited),
    );
    const doubt = doc
      ? undefined
      : (parameter.doubt ??
        doubtAboutName(readContext, name, parameter, parameters.length > 1));
    const property = readArgument(
      reader,
      parameter,
      name,
      origin,
      annotations,
      doubt,
    );
    if (property instanceof Refusal) {
      // A package's wrapper may be what declares the parameter.
      const place = usersOwn(parameter.declaration) ?? tool.node;
      for (const error of property.toErrors(readContext, reader.tool, place))
        readContext.report(error);
      isComplete = false;
    } else if (property) {
      filled.push({
        parameter,
        index,
        property: partDocs.apply(property, parameter),
      });
      return { from: "argument", name, spread: parameter.rest || undefined };
    }
    return { from: "nowhere", name };
  });

  const sole = filled.length === 1 && filled[0];
  const whole = sole && !sole.parameter.rest && resolve(sole.property.shape);
  const properties = filled.map(({ property }) => property);
  let shape: ObjectShape = { kind: "object", properties };
  if (whole && whole.kind === "object") {
    sources[sole.index] = { from: "arguments" };
    const { description } = sole.property;
    // The type's own comment would repeat the tool's, and every word costs tokens.
    shape =
      whole.description === description ? whole : { ...whole, description };
  }
  if (isComplete && partial.size > 0)
    partDocs.reportUnused(
      [...names, ...properties.map(({ name }) => name)],
      shape,
      parameters.some(({ name }, i) => !name && sources[i]!.from === "context"),
    );
  return {
    arguments: shape === whole ? shape : reader.intern(shape),
    parameters: sources,
    documented: Array.from(docs.keys(), (key) => key.split(".").at(-1)!),
  };
}

function readArgument(
  reader: ShapeReader,
  parameter: SignatureParameter,
  name: string,
  origin: TypeOrigin,
  annotations: ValueAnnotations | undefined,
  doubt: string | undefined,
): Property | Refusal | undefined {
  const type = parameter.type();
  const optional = parameter.optional || membersOf(type).some(isUndefined);
  const refuse = (reason: string, fix: string) =>
    Refusal.of(reason, fix).under(name, parameter.declaration);
  const hide = () =>
    optional
      ? undefined
      : refuse(
          "is @hidden but required",
          "Give it a default, or mark it @context.",
        );
  if (annotations?.hidden) return hide();
  if (doubt)
    return refuse(
      `${doubt}, but the model would choose it`,
      `Add "@context ${name}" to hide it from the model, or "@param ${name}" if the model should fill it.`,
    );
  const isUntyped =
    origin.start === parameter.declaration &&
    (type.flags & ts.TypeFlags.Any ||
      (/^(\[\]|null)$/.test(parameter.own?.initializer?.getText() ?? "") &&
        /^(never\[\]|null)/.test(
          reader.readContext.checker.typeToString(type),
        )));
  if (isUntyped) return IMPLICIT_ANY.under(name, parameter.declaration);

  const constraints = annotations?.constraints;
  const shape = reader.readPart(
    name,
    parameter.own ?? parameter.declaration,
    type,
    origin,
    constraints && { constraints },
  );
  if (shape instanceof Refusal && shape.isHidden) return hide();
  if (shape instanceof Refusal)
    return shape.isFatal || !optional
      ? shape
      : void reader.leaveOut(shape, `\`${name}\``);
  const defaults = [
    annotations?.default,
    literalValue(reader.readContext, parameter.own?.initializer),
    origin.annotations?.default,
  ];
  const fallback = defaults.find((value) => value !== undefined);
  const isEmpty = isJsonObject(fallback) && Object.keys(fallback).length === 0;
  return {
    name,
    shape,
    optional: optional || undefined,
    description: annotations?.description,
    default: isEmpty ? undefined : fallback,
    at: reader.readContext.positionOf(parameter.own ?? parameter.declaration),
  };
}
