import type { Position } from "./diagnostic.js";
import { resolve, type ObjectShape, type Shape } from "./shape.js";

/** A type that is marked `@answer`, whether read from code or from `catalog.json`. */
export interface AnswerSpec {
  name: string;
  source: Position;
  shape: Shape;
}

export interface Answer extends AnswerSpec {
  /** The export of the file of `source`, then any namespaces' members. */
  path: string[];
  /** The name to import that file by, where it lies in another package. */
  specifier?: string | undefined;
}

export function rootOf({ shape }: AnswerSpec): "object" | "array" | "other" {
  const { kind } = resolve(shape);
  if (kind === "tuple" || kind === "array") return "array";
  return kind === "object" ? kind : "other";
}

/** What a request asks for. APIs want an object, so any other answer goes in one. */
export function envelopeOf({ shape }: AnswerSpec): ObjectShape {
  const resolved = resolve(shape);
  if (resolved.kind === "object") return resolved;
  return { kind: "object", properties: [{ name: "value", shape }] };
}
