import type { Constraints } from "./constraints.js";
import type { Position } from "./diagnostic.js";
import type { Json } from "./json.js";
import type { Validator } from "./validator.js";
import type { ArgumentSets } from "./require-any.js";

/**
 * A type, as far as JSON can carry it. Shapes are never changed once built.
 * They form a graph whose only cycles pass through a `ref`, and one object
 * stands for all uses of a type, so walkers remember what they have visited.
 */
export type Shape =
  | ScalarShape
  | AnyShape
  | EnumShape
  | BuiltinShape
  | ArrayShape
  | TupleShape
  | ObjectShape
  | RecordShape
  | UnionShape
  | RefShape;

interface Common {
  /** The name under which the type was declared. */
  name?: string;
  description?: string;
  constraints?: Constraints;
  /** Shown to the model, but enforced by a validator and not by the decoder. */
  statedConstraints?: Constraints;
  /** The shape is their input, and the function receives their output. */
  validators?: Validator[];
  /** JSON of any other shape goes on to a validator, which may coerce it. */
  takesAnyJson?: true;
  /** A brand or an enum: TypeScript tells it apart from the plain value. */
  nominal?: true;
  /** In a result: keys that are hidden in all undeclared data, here and below. */
  conceals?: string[];
}

export interface ScalarShape extends Common {
  kind: "string" | "number" | "boolean" | "null";
}

/** Any JSON value. */
export interface AnyShape extends Common {
  kind: "any";
  /** In a result: a type that could not be described. Nothing inside it is shown. */
  opaque?: true;
  /** In a result: why a promise was rejected, which is private. */
  rejection?: true;
}

export interface EnumMember {
  value: string | number | boolean;
  name?: string;
  description?: string;
}

/** One or more literals. */
export interface EnumShape extends Common {
  kind: "enum";
  members: EnumMember[];
}

/** A value that travels as a string and arrives as the real thing. */
export interface BuiltinShape extends Common {
  kind: "builtin";
  type: "Date" | "bigint" | "URL" | "Uint8Array";
}

export interface ArrayShape extends Common {
  kind: "array";
  items: Shape;
  /** Arrives as a `Set`. */
  set?: true;
}

export interface TupleElement {
  shape: Shape;
  label?: string;
  optional?: true;
}

export interface TupleShape extends Common {
  kind: "tuple";
  elements: TupleElement[];
  /** The type of any further elements. */
  rest?: Shape;
}

export interface Property {
  name: string;
  shape: Shape;
  optional?: true;
  /** Optional because it takes `undefined`, though declared without a `?`. */
  takesUndefined?: true;
  description?: string;
  /** Shown to the model, never filled in. */
  default?: Json;
  /** Where its default or its constraints are written. Of equal properties, the first. */
  at?: Position;
}

export interface ObjectShape extends Common {
  kind: "object";
  properties: Property[];
  /** The type of any other key's value. Without it, other keys are refused. */
  rest?: Shape;
  /** On a tool's arguments only: all keys of at least one set must be given. */
  requireAny?: ArgumentSets;
  /** The names of `@hidden` properties, which are not among `properties`. */
  hidden?: string[];
}

export interface RecordShape extends Common {
  kind: "record";
  /** A string shape, whose constraints hold for every key. */
  keys: Shape;
  values: Shape;
  /** Arrives as a `Map`. */
  map?: true;
}

/** Two or more members. One that has a description may be a union itself. */
export interface UnionShape extends Common {
  kind: "union";
  members: Shape[];
}

/** Every use of a recursive type, inside it or outside. */
export interface RefShape extends Common {
  kind: "ref";
  name: string;
  target: Shape;
}

export function resolve(shape: Shape): Exclude<Shape, RefShape> {
  return shape.kind === "ref" ? resolve(shape.target) : shape;
}

/** The members of a union, or the shape itself. Refs to unions are opened. */
export function alternatives(shape: Shape): Shape[] {
  const resolved = resolve(shape);
  return resolved.kind === "union"
    ? resolved.members.flatMap(alternatives)
    : [shape];
}

/** The `T` of a shape that is just `T | null`. */
export function orNull(shape: Shape): Shape | undefined {
  if (shape.kind !== "union" || shape.members.length !== 2) return undefined;
  const others = shape.members.filter(({ kind }) => kind !== "null");
  return others.length === 1 ? others[0] : undefined;
}

export function takesNull(shape: Shape): boolean {
  return alternatives(shape).some(
    ({ kind }) => kind === "null" || kind === "any",
  );
}

export function childrenOf(shape: Shape): Shape[] {
  switch (shape.kind) {
    case "array":
      return [shape.items];
    case "tuple":
    case "object": {
      const parts = shape.kind === "tuple" ? shape.elements : shape.properties;
      const children = parts.map((part) => part.shape);
      return shape.rest ? [...children, shape.rest] : children;
    }
    case "record":
      return [shape.keys, shape.values];
    case "union":
      return shape.members;
    case "ref":
      return [shape.target];
    default:
      return [];
  }
}

/** The shape and everything below it, each once, nearest first. */
export function reachable(shape: Shape): Set<Shape> {
  const found = new Set([shape]);
  for (const next of found)
    for (const child of childrenOf(next)) found.add(child);
  return found;
}

/** The keys that these shapes hide, each once. */
export function hiddenKeys(shapes: Iterable<Shape>): string[] {
  const names = [...shapes].flatMap(
    (shape) => (shape.kind === "object" && shape.hidden) || [],
  );
  return [...new Set(names)];
}

/** Whether a result passes on data whose keys it does not declare. */
export function isOpenData(result: Shape): boolean {
  return [...reachable(result)].some((shape) =>
    shape.kind === "any"
      ? !shape.opaque && !shape.rejection
      : shape.kind === "record" || (shape.kind === "object" && !!shape.rest),
  );
}
