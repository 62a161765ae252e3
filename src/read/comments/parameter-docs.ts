import { ts } from "ts-morph";
import type { Json } from "../../model/json.js";
import { prose, proseOf, type Doc } from "./doc-comment.js";
import type { ReadContext } from "../read-context.js";
import { VALUE_TAGS } from "./tags.js";

/** A `@param` tag with the value tags that follow it. */
export interface ParameterDoc extends Doc {
  offset: number;
}

/** In a function's comment, these name their parameters and belong to no `@param`. */
export const NAMING_TAGS = ["context", "callId"];

/** By the name that each gives, such as `query` or `options.limit`. */
export function parameterDocs(doc: Doc): Map<string, ParameterDoc> {
  const docs = new Map<string, ParameterDoc>();
  let current: ParameterDoc | undefined;
  for (const tag of doc.tags) {
    if (tag.name === "param") {
      const parts =
        /^(?:\{.*?\}+\s+)?(?:\[([^\]=]+)[^\]]*\]+|([^\s:]+))[\s:]*(?:[-–—]\s+)?([\s\S]*)$/.exec(
          proseOf(tag),
        );
      current = {
        description: prose(parts?.[3] ?? "").replace(/\n +/g, "\n"),
        tags: [],
        offset: tag.offset,
      };
      docs.set(
        (parts?.[1] ?? parts?.[2] ?? "").replace(/^\.{3}|\[\]/g, ""),
        current,
      );
    } else if (!NAMING_TAGS.includes(tag.name) && VALUE_TAGS.includes(tag.name))
      current?.tags.push(tag);
    else current = undefined;
  }
  return docs;
}

/** The parameters that a function's comment marks `@context`, with each tag's offset. */
export function contextNames(
  doc: Doc,
  parameters: string[] = [],
): Map<string, number> {
  const names = new Map<string, number>();
  for (const { name, value, offset } of doc.tags) {
    if (name !== "context") continue;
    // Past the commas comes prose, unless all of its words are parameters too.
    const words = value.split(/\s+and\s+|[\s,]+/);
    const listed = words.every((word) => parameters.includes(word))
      ? words
      : /^[^\s,]*(\s*,\s*[^\s,]*)*/.exec(value)![0].split(/\s*,\s*/);
    for (const word of listed) names.set(word, offset);
  }
  return names;
}

/** The value of an initialiser that is plainly a constant. */
export function literalValue(
  readContext: ReadContext,
  node: ts.Expression | undefined,
): Json | undefined {
  if (!node) return undefined;
  if (ts.isAsExpression(node) || ts.isParenthesizedExpression(node))
    return literalValue(readContext, node.expression);
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.map((element) =>
      literalValue(readContext, element),
    );
    return items.includes(undefined) ? undefined : (items as Json[]);
  }
  if (ts.isObjectLiteralExpression(node)) {
    const entries = node.properties.map((property) =>
      ts.isPropertyAssignment(property) &&
      !ts.isComputedPropertyName(property.name)
        ? [property.name.text, literalValue(readContext, property.initializer)]
        : [],
    );
    return entries.every(([, value]) => value !== undefined)
      ? (Object.fromEntries(entries) as Json)
      : undefined;
  }
  if (node.kind === ts.SyntaxKind.NullKeyword) return null;
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) return undefined;
  const type = readContext.checker.getTypeAtLocation(node);
  if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
  return type.flags & ts.TypeFlags.BooleanLiteral
    ? readContext.checker.typeToString(type) === "true"
    : undefined;
}
