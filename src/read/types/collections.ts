import { ts } from "ts-morph";
import {
  alternatives,
  type Shape,
  type TupleElement,
} from "../../model/shape.js";
import { cannotCarry, Refusal } from "./problem.js";
import { isUndefined, membersOf } from "../read-context.js";
import type { TypeSite } from "./scopes.js";
import type { ShapeOrRefusal, ShapeReader } from "./shapes.js";
import { argumentOf, type TypeOrigin } from "./type-origin.js";

function typeArguments(reader: ShapeReader, type: ts.Type): readonly ts.Type[] {
  return reader.readContext.checker.getTypeArguments(type as ts.TypeReference);
}

/** Reads a place that cannot be left empty, where `undefined` is written as null. */
export function readNestedType(
  reader: ShapeReader,
  step: string,
  type: ts.Type,
  site: TypeSite | undefined,
): ShapeOrRefusal {
  const outcome = reader.readPart(step, undefined, type, reader.follow(site));
  if (
    outcome instanceof Refusal ||
    !reader.isResult ||
    !membersOf(type).some(isUndefined)
  )
    return outcome;
  return reader.intern({
    kind: "union",
    members: [outcome, reader.intern({ kind: "null" })],
  });
}

export function readArray(
  reader: ShapeReader,
  type: ts.Type,
  origin: TypeOrigin | undefined,
  isSet: boolean,
): ShapeOrRefusal {
  const [item] = typeArguments(reader, type);
  if (item!.flags & ts.TypeFlags.Never) return { kind: "tuple", elements: [] };
  const items = readNestedType(reader, "[]", item!, argumentOf(origin, 0));
  if (items instanceof Refusal) return items;
  if (!isSet) return { kind: "array", items };
  const constraints = reader.isResult
    ? undefined
    : { uniqueItems: true as const };
  return { kind: "array", items, set: true, constraints };
}

export function readMap(
  reader: ShapeReader,
  type: ts.Type,
  origin: TypeOrigin | undefined,
): ShapeOrRefusal {
  const [key, value] = typeArguments(reader, type);
  const keys = reader.readPart(
    "[key]",
    undefined,
    key!,
    reader.follow(argumentOf(origin, 0)),
  );
  if (keys instanceof Refusal) return keys;
  if (!reader.isResult && !alternatives(keys).every(isText))
    return cannotCarry(
      "a Map whose keys are not strings",
      "Use string keys, or an array of pairs.",
    );
  const values = readNestedType(reader, "[key]", value!, argumentOf(origin, 1));
  if (values instanceof Refusal) return values;
  const anyKey = reader.intern({ kind: "string" });
  const record: Shape = {
    kind: "record",
    keys: reader.isResult ? anyKey : keys,
    values,
    map: true,
  };
  if (alternatives(keys).every(isScalar)) return record;
  // A result's Map is written as a list of pairs if its keys are objects.
  const elements = [{ shape: keys }, { shape: values }];
  const items = reader.intern({ kind: "tuple", elements });
  return reader.opaque(record, { kind: "array", items });
}

function isScalar({ kind }: Shape): boolean {
  return ["string", "number", "boolean", "enum", "null"].includes(kind);
}

function isText(shape: Shape): boolean {
  if (shape.kind !== "enum") return shape.kind === "string";
  return shape.members.every(({ value }) => typeof value === "string");
}

export function readTuple(
  reader: ShapeReader,
  type: ts.Type,
  origin: TypeOrigin | undefined,
): ShapeOrRefusal {
  const { elementFlags, labeledElementDeclarations } = (
    type as ts.TupleTypeReference
  ).target;
  const node = origin?.node;
  const isWrittenOut =
    node &&
    ts.isTupleTypeNode(node) &&
    node.elements.length === elementFlags.length;
  const types = typeArguments(reader, type);
  const elements: TupleElement[] = [];
  let rest: Shape | undefined;
  for (const [i, flags] of elementFlags.entries()) {
    if (rest && reader.isResult) {
      const items = readNestedType(
        reader,
        "[]",
        type.getNumberIndexType()!,
        undefined,
      );
      return items instanceof Refusal ? items : { kind: "array", items };
    }
    if (rest)
      return cannotCarry(
        "a tuple with elements after its rest element",
        "Move the rest element to the end, or use an object.",
      );
    const isRest = flags & ts.ElementFlags.Variable;
    const site = isWrittenOut
      ? { node: node.elements[i]!, scope: origin!.scope }
      : undefined;
    const shape = readNestedType(
      reader,
      `[${i}]`,
      types[i]!,
      isRest ? argumentOf(reader.follow(site), 0) : site,
    );
    if (shape instanceof Refusal) return shape;
    const label = labeledElementDeclarations?.[i]?.name;
    if (isRest) rest = shape;
    else
      elements.push({
        shape,
        label: label && ts.isIdentifier(label) ? label.text : undefined,
        optional: flags & ts.ElementFlags.Optional ? true : undefined,
      });
  }
  return { kind: "tuple", elements, rest };
}
