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
import { IMPLICIT_ANY, Refusal } from "../types/problem.js";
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
  mark: ToolDeclaration,
  slots: SignatureParameter[],
): Signature {
  const { reading } = reader;
  const docs = parameterDocs(mark.doc);
  const names = namesOf(slots);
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
    slot: SignatureParameter;
    property: Property;
    index: number;
  }[] = [];
  const partDocs = new PartDocs(reader, mark, partial);
  let isComplete = true;
  const parameters = slots.map((slot, index): Parameter => {
    const inline = combineAnnotations(
      slot.own && reader.notes.of(slot.own),
      slot.declaration !== slot.own && ts.isParameter(slot.declaration)
        ? reader.notes.of(slot.declaration)
        : undefined,
    );
    if (slot.supplied) return slot.supplied;

    const written = reader.source.follow(siteOf(slot.declaration, undefined));
    const isProperty = (key: string) =>
      !!reading.checker.getNonNullableType(slot.type()).getProperty(key);
    const name =
      slot.name ??
      spare.find(
        (key) =>
          !isProperty(key) &&
          !filled.some(({ property }) => property.name === key),
      ) ??
      (madeUp ??= new UniqueNames([...names, ...spare])).take(
        written.name ? lowerFirstWord(written.name) : `arg${index + 1}`,
      );
    const doc = docs.get(name);
    const notes = combineAnnotations(
      doc && reader.notes.fromDoc(doc, slot.declaration),
      combineAnnotations(inline, slot.inherited),
    );
    const doubt = doc
      ? undefined
      : (slot.doubt ?? doubtAboutName(reading, name, slot, slots.length > 1));
    const property = readArgument(reader, slot, name, written, notes, doubt);
    if (property instanceof Refusal) {
      for (const error of property.toErrors(
        reading,
        reader.tool,
        slot.declaration,
      ))
        reading.report(error);
      isComplete = false;
    } else if (property) {
      filled.push({
        slot,
        index,
        property: partDocs.apply(property, slot),
      });
      return { from: "argument", name, spread: slot.rest || undefined };
    }
    return { from: "nowhere", name };
  });

  const sole = filled.length === 1 && filled[0];
  const whole = sole && !sole.slot.rest && resolve(sole.property.shape);
  const properties = filled.map(({ property }) => property);
  let shape: ObjectShape = { kind: "object", properties };
  if (whole && whole.kind === "object") {
    parameters[sole.index] = { from: "arguments" };
    const { description } = sole.property;
    // The type's own comment would repeat the tool's, and every word costs tokens.
    shape =
      whole.description === description ? whole : { ...whole, description };
  }
  if (isComplete && partial.size > 0)
    partDocs.reportUnused(
      [...names, ...properties.map(({ name }) => name)],
      shape,
      slots.some(({ name }, i) => !name && parameters[i]!.from === "context"),
    );
  return {
    arguments: shape === whole ? shape : reader.intern(shape),
    parameters,
    documented: Array.from(docs.keys(), (key) => key.split(".").at(-1)!),
  };
}

function readArgument(
  reader: ShapeReader,
  slot: SignatureParameter,
  name: string,
  written: TypeOrigin,
  notes: ValueAnnotations | undefined,
  doubt: string | undefined,
): Property | Refusal | undefined {
  const type = slot.type();
  const optional = slot.optional || membersOf(type).some(isUndefined);
  const refuse = (reason: string, fix: string) =>
    Refusal.of(reason, fix).under(name, slot.declaration);
  const hide = () =>
    optional
      ? undefined
      : refuse(
          "is @hidden but required",
          "Give it a default, or mark it @context.",
        );
  if (notes?.hidden) return hide();
  if (doubt)
    return refuse(
      `${doubt}, but the model would choose it`,
      `Add "@context ${name}" to hide it from the model, or "@param ${name}" if the model should fill it.`,
    );
  const isUntyped =
    written.start === slot.declaration &&
    (type.flags & ts.TypeFlags.Any ||
      (/^(\[\]|null)$/.test(slot.own?.initializer?.getText() ?? "") &&
        /^(never\[\]|null)/.test(reader.reading.checker.typeToString(type))));
  if (isUntyped) return IMPLICIT_ANY.under(name, slot.declaration);

  const constraints = notes?.constraints;
  const shape = reader.readPart(
    name,
    slot.own ?? slot.declaration,
    type,
    written,
    constraints && { constraints },
  );
  if (shape instanceof Refusal && shape.isHidden) return hide();
  if (shape instanceof Refusal)
    return shape.isFatal || !optional
      ? shape
      : void reader.leaveOut(shape, `\`${name}\``);
  const defaults = [
    notes?.default,
    literalValue(reader.reading, slot.own?.initializer),
    written.notes?.default,
  ];
  const fallback = defaults.find((value) => value !== undefined);
  const isEmpty = isJsonObject(fallback) && Object.keys(fallback).length === 0;
  return {
    name,
    shape,
    optional: optional || undefined,
    description: notes?.description,
    default: isEmpty ? undefined : fallback,
    at: reader.reading.positionOf(slot.own ?? slot.declaration),
  };
}
