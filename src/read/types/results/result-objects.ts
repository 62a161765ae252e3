// The objects in a result whose JSON is not simply their declared properties.
import { ts } from "ts-morph";
import { isOpenData, resolve, type Shape } from "../../../model/shape.js";
import { builtinName, isLibrary, membersOf } from "../../read-context.js";
import { operandOf, returnsOf, unwrap } from "../../tools/syntax.js";
import { readNestedType } from "../collections.js";
import { contentsOf, isInferredEmpty, literalOf } from "./contents.js";
import { LostTypes } from "./lost-types.js";
import { choicesOf } from "./value-sources.js";
import { isPrivate } from "../members.js";
import { readObject } from "../objects.js";
import { Refusal } from "../problem.js";
import type { ShapeOrRefusal, ShapeReader } from "../shapes.js";
import type { TypeOrigin } from "../type-origin.js";

const MAX_TO_JSON_CHAIN = 8;

export function readResultObject(
  reader: ShapeReader,
  type: ts.Type,
  origin: TypeOrigin | undefined,
): ShapeOrRefusal {
  const { checker } = reader.readContext;
  const isBuiltin = (name: string) => isFromLibrary(type.getProperty(name));
  if (isInferredEmpty(type)) return readEmpty(reader, type);
  if (builtinName(type.getSymbol()) === "Object") return { kind: "any" };
  if (isBuiltin("stack"))
    return readObject(reader, type, origin, ["name", "message"]);
  const stream = refuseStream(checker, type);
  if (stream) return stream;
  const isCallable =
    type.getCallSignatures().length + type.getConstructSignatures().length > 0;
  if (isCallable || ["byteLength", "exec", "then"].some(isBuiltin))
    return reader.opaque();
  const toJson = signatureOf(checker, type.getProperty("toJSON"));
  if (toJson) return readToJson(reader, type, toJson);

  const item = itemTypeOf(checker, type);
  if (!item) {
    const shape = readObject(reader, type, origin);
    if (shape instanceof Refusal) return shape;
    return withSpreadKeys(
      reader,
      type,
      withoutBackingFields(reader, type, shape),
    );
  }
  const items = readNestedType(reader, "[]", item, undefined);
  if (items instanceof Refusal) return items;
  const list: Shape = { kind: "array", items };
  if (isBuiltin("has"))
    return reader.opaque(list, ...mapFormOf(reader, type, items));
  const own = readObject(reader, type, origin);
  return own instanceof Refusal ? own : reader.opaque(list, own);
}

function isFromLibrary(symbol: ts.Symbol | undefined): boolean {
  const declaration = symbol?.declarations?.[0];
  return !!declaration && isLibrary(declaration.getSourceFile());
}

function wellKnown(type: ts.Type, name: string): ts.Symbol | undefined {
  return type
    .getProperties()
    .find(({ escapedName }) => String(escapedName).startsWith(`__@${name}@`));
}

/** The way to call a method with no arguments. */
function signatureOf(
  checker: ts.TypeChecker,
  method: ts.Symbol | undefined,
): ts.Signature | undefined {
  if (!method) return undefined;
  const all = checker
    .getTypeOfSymbol(method)
    .getNonNullableType()
    .getCallSignatures();
  const needsNone = ({ declaration }: ts.Signature) =>
    declaration?.parameters.every(
      (each) => ts.isParameter(each) && checker.isOptionalParameter(each),
    );
  return all.find(needsNone) ?? all[0];
}

/** A value that comes later or in pieces has no JSON. */
function refuseStream(
  checker: ts.TypeChecker,
  type: ts.Type,
): Refusal | undefined {
  const has = (name: string) => !!signatureOf(checker, type.getProperty(name));
  // A page of a list can be iterated to the next pages, and is still data.
  const holdsList = () =>
    type
      .getProperties()
      .some(
        (each) =>
          !isPrivate(each) &&
          checker.isArrayType(checker.getTypeOfSymbol(each)),
      );
  const refuse = (fix: string) =>
    Refusal.of(
      `is \`${checker.typeToString(type).slice(0, 60)}\`, whose contents JSON cannot carry`,
      fix,
      { fatal: true, stopsResults: true },
    );
  if (has("subscribe") && (has("pipe") || has("forEach")))
    return refuse(
      "Return its value, as with `await lastValueFrom(...)` from rxjs.",
    );
  if (has("arrayBuffer") && has("text"))
    return refuse(
      "Return its contents, as with `await response.json()` or `.text()`.",
    );
  if (wellKnown(type, "iterator") && has("next") && !holdsList())
    return refuse("Return its values in an array, as with `[...values]`.");
  if (has("getReader") || (wellKnown(type, "asyncIterator") && !holdsList()))
    return refuse("Read it to its end, and return what it held.");
  return undefined;
}

/** The items of an iterable, or of what is like an array. */
function itemTypeOf(
  checker: ts.TypeChecker,
  type: ts.Type,
): ts.Type | undefined {
  const iterator = signatureOf(
    checker,
    wellKnown(type, "iterator"),
  )?.getReturnType();
  if (iterator) return (iterator as ts.TypeReference).typeArguments?.[0];
  return type.getProperty("length") && type.getNumberIndexType();
}

/** A subclass of `Map` is written as an object, unless its keys are objects. */
function mapFormOf(reader: ShapeReader, type: ts.Type, entry: Shape): Shape[] {
  const values = entry.kind === "tuple" && entry.elements[1]?.shape;
  if (
    !values ||
    !isFromLibrary(type.getProperty("entries")) ||
    !type.getProperty("get")
  )
    return [];
  const keys = reader.intern({ kind: "string" });
  return [{ kind: "record", keys, values, map: true }];
}

/** A hidden getter keeps its value somewhere else in the object. */
function withoutBackingFields(
  reader: ShapeReader,
  type: ts.Type,
  shape: Shape,
): Shape {
  const names = type
    .getProperties()
    .filter(
      (each) =>
        each.flags & ts.SymbolFlags.Accessor && reader.hidden.has(type, each),
    )
    .map(({ name }) => name);
  return names.length > 0
    ? concealing(reader, without(reader, shape, names), names)
    : shape;
}

/** The checker types `{ ...record, id }` as `{ id }`, without the index signature. */
function withSpreadKeys(
  reader: ShapeReader,
  type: ts.Type,
  shape: Shape,
): Shape {
  const { checker } = reader.readContext;
  const literal = literalOf(type);
  const spreads = literal ? spreadInto(literal) : [];
  if (spreads.length === 0 || shape.kind !== "object" || shape.rest)
    return shape;
  const sources = spreads.map((expression) =>
    checker.getTypeAtLocation(expression).getNonNullableType(),
  );
  const values = sources.flatMap((source) =>
    source.flags & ts.TypeFlags.NonPrimitive
      ? checker.getUnknownType()
      : (source.getStringIndexType() ?? []),
  );
  // Beside any other object, a further key may be one that its type leaves out.
  if (values.length < sources.length) return shape;
  const rest = reader.read(values.flatMap(membersOf), undefined);
  if (rest instanceof Refusal) return shape;
  const hidden = sources.flatMap((source) => reader.hidden.leftOutOf(source));
  return {
    ...shape,
    rest,
    hidden:
      hidden.length > 0 ? [...(shape.hidden ?? []), ...hidden] : shape.hidden,
  };
}

/** The values whose keys an expression takes, besides the keys that it writes out. */
function spreadInto(expression: ts.Node): ts.Node[] {
  const node = unwrap(expression);
  if (ts.isObjectLiteralExpression(node))
    return node.properties
      .filter(ts.isSpreadAssignment)
      .flatMap((spread) => spreadInto(spread.expression));
  const isCondition =
    ts.isBinaryExpression(node) &&
    node.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken;
  const choices = isCondition ? [node.right] : choicesOf(node);
  return choices?.flatMap(spreadInto) ?? [expression];
}

/** An inferred `{}` is whatever it was merged with, or whatever is put into it later. */
function readEmpty(reader: ShapeReader, type: ts.Type): ShapeOrRefusal {
  const literal = literalOf(type);
  if (!literal) return { kind: "any" };
  let place: ts.Node = literal.parent;
  while (operandOf(place)) place = place.parent;
  if (ts.isReturnStatement(place))
    place = ts.findAncestor(place, ts.isFunctionLike) ?? place;
  const nearby = new LostTypes(reader, false);
  if (choicesOf(place)) nearby.visit(place);
  const others = new Set(
    [nearby, reader.lost].flatMap((lost) => lost?.absorbedBy(type) ?? []),
  );
  const empty = reader.intern({ kind: "object", properties: [] });
  if (others.size === 0) {
    const staysEmpty = choicesOf(place) || ts.isPropertyAssignment(place);
    return staysEmpty ? empty : { kind: "any" };
  }
  const shape = reader.read([...others], undefined);
  return shape instanceof Refusal || resolve(shape).kind === "any"
    ? shape
    : { kind: "union", members: [shape, empty] };
}

/** What `toJSON` gives, less what the object itself hides. */
function readToJson(
  reader: ShapeReader,
  type: ts.Type,
  signature: ts.Signature,
): ShapeOrRefusal {
  const { checker } = reader.readContext;
  const returned = signature.getReturnType();
  const bound = checker.getBaseConstraintOfType(returned) ?? returned;
  const { declaration } = signature;
  const node = declaration?.type;
  // A copy such as `{ ...this }` has the method too, as far as its type says.
  const copy = membersOf(bound).find((each) =>
    repeatsToJson(checker, each, []),
  );
  const shape = copy
    ? readObject(reader, copy, undefined)
    : readNestedType(reader, "", returned, node && { node, scope: undefined });
  if (shape instanceof Refusal) return shape;
  const tagged = type
    .getProperties()
    .filter((property) => reader.hidden.has(type, property))
    .map(({ name }) => name);
  const shown = tagged.length > 0 ? without(reader, shape, tagged) : shape;
  if (!isOpenData(shown)) return shown;
  // A private field that `toJSON` names is one that the class means to show.
  const named = new Set(
    (declaration && ts.isFunctionLike(declaration)
      ? returnsOf(declaration)
      : []
    )
      .flatMap((value) =>
        ts.isObjectLiteralExpression(value) ? value.properties : [],
      )
      .map(({ name }) => name?.getText()),
  );
  const names = [...contentsOf(reader, type).hidden];
  return concealing(
    reader,
    shown,
    names.filter((name) => tagged.includes(name) || !named.has(name)),
  );
}

/** Whether calling `toJSON` on what it gave would, by the types, never end. */
function repeatsToJson(
  checker: ts.TypeChecker,
  type: ts.Type,
  trail: ts.Type[],
): boolean {
  const returned = signatureOf(
    checker,
    type.getProperty("toJSON"),
  )?.getReturnType();
  if (!returned) return false;
  if (trail.includes(type) || trail.length > MAX_TO_JSON_CHAIN) return true;
  return membersOf(checker.getBaseConstraintOfType(returned) ?? returned).some(
    (next) => repeatsToJson(checker, next, [...trail, type]),
  );
}

/** The same shape, whose undeclared data never shows these keys. */
export function concealing(
  reader: ShapeReader,
  shape: Shape,
  names: string[],
): Shape {
  if (names.length === 0) return shape;
  const conceals = [
    ...new Set([...(shape.conceals ?? []), ...names]),
  ].toSorted();
  return reader.intern(
    shape.kind === "ref"
      ? { kind: "union", members: [shape], conceals }
      : { ...shape, conceals },
  );
}

function without(reader: ShapeReader, shape: Shape, names: string[]): Shape {
  const below = (part: Shape) => without(reader, part, names);
  if (shape.kind === "array")
    return reader.intern({ ...shape, items: below(shape.items) });
  if (shape.kind === "union")
    return reader.intern({ ...shape, members: shape.members.map(below) });
  if (shape.kind !== "object") return shape;
  const gone = shape.properties
    .map(({ name }) => name)
    .filter((name) => names.includes(name));
  return reader.intern({
    ...shape,
    properties: shape.properties
      .filter(({ name }) => !gone.includes(name))
      .map((property) => ({ ...property, shape: below(property.shape) })),
    hidden: gone.length > 0 ? [...(shape.hidden ?? []), ...gone] : shape.hidden,
  });
}
