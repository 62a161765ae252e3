import { ts } from "ts-morph";
import { isJsonObject } from "../model/json.js";
import { lowerFirstWord } from "../model/names.js";
import { resolve, type ObjectShape, type Property } from "../model/shape.js";
import type { Parameter } from "../model/tool.js";
import { suggest } from "../spelling.js";
import type { Target } from "./callee.js";
import type { Mark } from "./marks.js";
import { combineNotes, joinDescriptions, type Notes } from "./notes.js";
import { isContextType } from "./objects.js";
import {
  contextNames,
  literalValue,
  parameterDocs,
  type ParameterDoc,
} from "./parameter-docs.js";
import { IMPLICIT_ANY, Refusal } from "./problem.js";
import { builtinName, isUndefined, membersOf } from "./reading.js";
import type { ShapeReader } from "./shapes.js";
import { typeIdentity } from "./type-identity.js";
import { siteOf, type Written } from "./written.js";

/** One parameter of a signature. */
interface Slot {
  /** Absent when it is destructured. */
  name: string | undefined;
  /** Where its type is written. */
  declaration: ts.Node;
  /** Where its default and its pattern are written. */
  own: ts.ParameterDeclaration | undefined;
  /** Asked for late, as a context parameter's type need not even be loaded. */
  type(): ts.Type;
  optional: boolean;
  rest: boolean;
}

export interface Signature {
  arguments: ObjectShape;
  parameters: Parameter[];
}

function slotsOf(
  checker: ts.TypeChecker,
  { signature, body }: Target,
  fallback: ts.Node,
): Slot[] {
  const written = body?.parameters.filter(
    ({ name }) => name.getText() !== "this",
  );
  return signature.parameters.flatMap((symbol, i): Slot[] => {
    const declaration = symbol.valueDeclaration as
      ts.ParameterDeclaration | undefined;
    const own = written?.[i] ?? declaration;
    const type = () => checker.getTypeOfSymbol(symbol);
    const rest = !!declaration?.dotDotDotToken;
    if (rest && checker.isTupleType(type()))
      return expandRest(checker, type() as ts.TupleTypeReference, declaration);
    const optional =
      rest ||
      (!!declaration &&
        (checker.isOptionalParameter(declaration) ||
          !!declaration.initializer));
    return [
      {
        name: own ? identifierOf(own) : symbol.name,
        declaration: declaration ?? fallback,
        own,
        type,
        optional,
        rest,
      },
    ];
  });
}

/** A wrapper's `...args: A` stands for the parameters of the function that it wraps. */
function expandRest(
  checker: ts.TypeChecker,
  tuple: ts.TupleTypeReference,
  rest: ts.ParameterDeclaration,
): Slot[] {
  const { elementFlags, labeledElementDeclarations } = tuple.target;
  if (elementFlags.some((flags) => flags & ts.ElementFlags.Variable))
    return [
      {
        name: identifierOf(rest),
        declaration: rest,
        own: rest,
        type: () => tuple,
        optional: false,
        rest: true,
      },
    ];
  return elementFlags.map((flags, i) => {
    const label = labeledElementDeclarations?.[i];
    return {
      name: label && identifierOf(label),
      declaration: label ?? rest,
      own: label && ts.isParameter(label) ? label : undefined,
      type: () => checker.getTypeArguments(tuple)[i]!,
      optional: (flags & ts.ElementFlags.Optional) !== 0,
      rest: false,
    };
  });
}

function identifierOf({ name }: { name: ts.Node }): string | undefined {
  return ts.isIdentifier(name) ? name.text : undefined;
}

/** Sorts a tool's parameters into the model's arguments and the caller's context. */
export function readParameters(
  reader: ShapeReader,
  mark: Mark,
  target: Target,
): Signature {
  const { reading } = reader;
  const slots = slotsOf(reading.checker, target, mark.node);
  const docs = parameterDocs(mark.doc);
  const marked = contextNames(mark.doc);
  const names = slots.flatMap(({ name }) => name ?? []);
  for (const [name, offset] of marked)
    if (!names.includes(name))
      reading.error(
        reading.positionOf(mark.node, offset),
        `@context names no parameter of ${reader.tool}.`,
        suggest(name, names),
      );

  // A destructured parameter goes by whichever name `@param` has to spare.
  const spare = [
    ...new Set([...docs.keys()].map((key) => key.split(".")[0]!)),
  ].filter((key) => !names.includes(key));
  const filled: { slot: Slot; property: Property; index: number }[] = [];
  const partDocs = new Map([...docs].filter(([key]) => !names.includes(key)));
  let isComplete = true;
  const parameters = slots.map((slot, index): Parameter => {
    const written = reader.source.follow(siteOf(slot.declaration, undefined));
    const inline = slot.own && reader.notes.of(slot.own);
    const supplied = suppliedByCaller(
      reader,
      slot,
      written,
      marked.has(slot.name ?? "") || !!inline?.context,
    );
    if (supplied) return supplied;

    const isProperty = (key: string) =>
      !!reading.checker.getNonNullableType(slot.type()).getProperty(key);
    const name =
      slot.name ??
      spare.find(
        (key) =>
          !isProperty(key) &&
          !filled.some(({ property }) => property.name === key),
      ) ??
      (written.name ? lowerFirstWord(written.name) : `arg${index + 1}`);
    const doc = docs.get(name);
    const notes = combineNotes(
      doc && reader.notes.fromDoc(doc, slot.declaration),
      inline,
    );
    if (notes?.hidden && slot.optional) return { from: "nowhere" };
    const property = readArgument(reader, slot, name, written, notes, !!doc);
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
        property: withPartDocs(reader, property, slot, partDocs),
      });
      return { from: "argument", name, spread: slot.rest || undefined };
    }
    return { from: "nowhere" };
  });

  const [sole, second] = filled;
  const whole =
    sole && !second && !sole.slot.rest && resolve(sole.property.shape);
  const properties = filled.map(({ property }) => property);
  let shape: ObjectShape = { kind: "object", properties };
  if (whole && whole.kind === "object") {
    parameters[sole.index] = { from: "arguments" };
    const { description } = sole.property;
    // The type's own comment would repeat the tool's, and every word costs tokens.
    shape =
      whole.description === description ? whole : { ...whole, description };
  }
  const known = [
    ...names,
    ...properties.map(({ name }) => name),
    ...shape.properties.map(({ name }) => name),
  ];
  for (const [key, { offset }] of isComplete ? docs : [])
    if (!known.includes(key.split(".")[0]!) && !slots.some(({ name }) => !name))
      reading.report({
        severity: "warning",
        message: `@param ${key} names no parameter of ${reader.tool}, so the model never sees it.`,
        fix: suggest(key, known),
        at: reading.positionOf(mark.node, offset),
      });
  return { arguments: reader.intern(shape), parameters };
}

function suppliedByCaller(
  reader: ShapeReader,
  slot: Slot,
  written: Written,
  isMarked: boolean,
): Parameter | undefined {
  const members = () =>
    membersOf(slot.type()).filter(
      (type) => !isUndefined(type) && !(type.flags & ts.TypeFlags.Null),
    );
  const isContext =
    isMarked ||
    reader.source.ancestry(written).context ||
    members().some((type) => isContextType(reader, type));
  if (isContext) {
    const key = slot.name ?? lowerFirstWord(written.name || "context");
    const type = typeIdentity(reader.reading, slot.declaration);
    // Judged by what is written, since the type itself need not be loaded.
    const node = written.start;
    const takesUndefined =
      ts.isUnionTypeNode(node) &&
      node.types.some(({ kind }) => kind === ts.SyntaxKind.UndefinedKeyword);
    return {
      from: "context",
      key,
      type,
      optional: slot.optional || takesUndefined,
    };
  }
  const isSignal = members().some(
    (type) => builtinName(type.getSymbol()) === "AbortSignal",
  );
  return isSignal ? { from: "signal" } : undefined;
}

function readArgument(
  reader: ShapeReader,
  slot: Slot,
  name: string,
  written: Written,
  notes: Notes | undefined,
  isDocumented: boolean,
): Property | Refusal | undefined {
  const type = slot.type();
  const optional = slot.optional || membersOf(type).some(isUndefined);
  const refuse = (reason: string, fix: string) =>
    Refusal.of(reason, fix).under(name, slot.declaration);
  if (notes?.hidden)
    return refuse(
      "is @hidden but required",
      "Give it a default, or mark it @context.",
    );
  const isObject = membersOf(type).some(
    ({ flags }) =>
      flags &
      (ts.TypeFlags.Object |
        ts.TypeFlags.Intersection |
        ts.TypeFlags.NonPrimitive |
        ts.TypeFlags.Any),
  );
  if (
    /^_?(ctx|context)$/.test(name) &&
    isObject &&
    !isDocumented &&
    !reader.reading.checker.isArrayType(type)
  )
    return refuse(
      "looks like something that your code supplies, but the model would choose it",
      `Add "@context ${name}" to hide it from the model, or "@param ${name}" if the model should fill it.`,
    );
  if (type.flags & ts.TypeFlags.Any && written.start === slot.declaration)
    return IMPLICIT_ANY.under(name, slot.declaration);

  const constraints = notes?.constraints;
  const shape = reader.readPart(
    name,
    slot.own ?? slot.declaration,
    type,
    written,
    constraints && { constraints },
  );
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
  };
}

/** Adds what `@param options.limit` and `{ limit = 20 }` say of a parameter's properties. */
function withPartDocs(
  reader: ShapeReader,
  property: Property,
  slot: Slot,
  docs: Map<string, ParameterDoc>,
): Property {
  const object = resolve(property.shape);
  const pattern =
    slot.own && ts.isObjectBindingPattern(slot.own.name)
      ? slot.own.name.elements
      : [];
  if (object.kind !== "object" || pattern.length + docs.size === 0)
    return property;

  const type = reader.reading.checker.getNonNullableType(slot.type());
  const properties = object.properties.map((part) => {
    const doc =
      docs.get(`${property.name}.${part.name}`) ?? docs.get(part.name);
    const element = pattern.find(
      ({ propertyName, name }) =>
        ((propertyName ?? name) as ts.Identifier).text === part.name,
    );
    const fallback = literalValue(reader.reading, element?.initializer);
    if (!doc && fallback === undefined) return part;
    const notes =
      doc &&
      reader.notes.fromDoc(
        doc,
        slot.own ?? slot.declaration,
        reader.reading.checker.getTypeOfSymbol(type.getProperty(part.name)!),
      );
    return {
      ...part,
      shape: notes?.constraints
        ? reader.constrain(part.shape, notes.constraints)
        : part.shape,
      description: joinDescriptions(notes?.description, part.description),
      default: notes?.default ?? fallback ?? part.default,
    };
  });
  const isChanged = properties.some((part, i) => part !== object.properties[i]);
  return isChanged
    ? { ...property, shape: reader.intern({ ...object, properties }) }
    : property;
}
