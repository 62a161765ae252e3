import { ts } from "ts-morph";
import type { ObjectShape, Shape } from "../../model/shape.js";
import { readNestedType } from "./collections.js";
import { Refusal } from "./problem.js";
import type { Scope, TypeSite } from "./scopes.js";
import type { ShapeOrRefusal, ShapeReader } from "./shapes.js";
import { argumentOf, siteOf, type TypeOrigin } from "./type-origin.js";

const NUMBER_KEY = "^(?:0|-?[1-9]\\d*)$";

const SEVERAL_INDEXES = Refusal.of(
  "has index signatures with different types of value",
  "Give each a property of its own, or use one signature with a union.",
);

const PATTERN_BESIDE_NAMES = Refusal.of(
  "has an index signature for only some keys beside its named ones",
  "Give it a property of its own.",
);

/** Where the one type of all values is written, in `Record<K, V>` or a mapped type. */
export function valuesOf(record: TypeOrigin | undefined): TypeSite | undefined {
  if (!record || !ts.isMappedTypeNode(record.node))
    return argumentOf(record, 1);
  return record.node.type && { node: record.node.type, scope: record.scope };
}

/** Makes an object a record, or gives it further keys, as its index signatures say. */
export function withIndexSignature(
  reader: ShapeReader,
  type: ts.Type,
  shape: ObjectShape,
  record: TypeOrigin | undefined,
  scope: Scope | undefined,
): ShapeOrRefusal {
  const indexes = reader.readContext.checker
    .getIndexInfosOfType(type)
    .filter(
      ({ keyType, type: value }) =>
        !(
          keyType.flags & ts.TypeFlags.ESSymbolLike ||
          value.flags & ts.TypeFlags.Never
        ),
    );
  if (indexes.length === 0) return shape;
  const [keyShapes, valueShapes] = [new Set<Shape>(), new Set<Shape>()];
  for (const { declaration, keyType, type: valueType } of indexes) {
    const own = declaration && !scope ? ownValueType(declaration) : undefined;
    const value = readNestedType(
      reader,
      "[key]",
      own ? reader.readContext.checker.getTypeFromTypeNode(own) : valueType,
      own
        ? { node: own, scope }
        : declaration
          ? siteOf(declaration, scope)
          : valuesOf(record),
    );
    if (value instanceof Refusal) return value;
    valueShapes.add(value);
    const site = declaration
      ? siteOf(declaration.parameters[0]!, scope)
      : argumentOf(record, 0);
    const key = reader.readPart(
      "[key]",
      undefined,
      keyType,
      reader.follow(site),
    );
    if (key instanceof Refusal) return key;
    keyShapes.add(key);
  }
  if (valueShapes.size > 1 && !reader.isResult) return SEVERAL_INDEXES;
  const members = [...valueShapes];
  const values =
    members.length > 1
      ? reader.intern({ kind: "union", members })
      : members[0]!;
  const keys = anyOfKeys(reader, [...keyShapes]);
  if (shape.properties.length === 0 && !shape.hidden)
    return { kind: "record", keys, values };
  if (!keys.constraints) return { ...shape, rest: values };
  reader.leaveOut(PATTERN_BESIDE_NAMES, "that signature");
  return shape;
}

/**
 * The `V` of `Named & { [key: string]: V | Named[keyof Named] }`. The compiler
 * holds named properties against the index signature too, and the second member
 * is there only to let them through.
 */
function ownValueType({
  type,
  parent,
}: ts.IndexSignatureDeclaration): ts.TypeNode | undefined {
  if (
    !ts.isIntersectionTypeNode(parent.parent) ||
    !ts.isUnionTypeNode(type) ||
    type.types.length !== 2
  )
    return undefined;
  const letsThrough = parent.parent.types.map(
    (part) => `${part.getText()}[keyof ${part.getText()}]`,
  );
  return letsThrough.includes(type.types[1]!.getText())
    ? type.types[0]
    : undefined;
}

function anyOfKeys(reader: ShapeReader, keys: Shape[]): Shape {
  if (keys.length === 1 && keys[0]!.kind === "string") return keys[0]!;
  const patterns = keys.map(({ kind, constraints }) =>
    kind === "number" ? NUMBER_KEY : constraints?.pattern,
  );
  const isLimited = !reader.isResult && patterns.every(Boolean);
  return reader.intern({
    kind: "string",
    constraints: isLimited
      ? { pattern: patterns.toSorted().join("|") }
      : undefined,
    nominal: keys.some(({ nominal }) => nominal) || undefined,
  });
}
