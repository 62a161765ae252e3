import type { ts } from "ts-morph";
import type { ObjectShape } from "../../model/shape.js";
import type { Tool } from "../../model/tool.js";
import { isUndefined, membersOf } from "../read-context.js";
import { readNestedType } from "../types/collections.js";
import { Refusal } from "../types/problem.js";
import type { ShapeReader } from "../types/shapes.js";
import { awaitedOf } from "./result.js";

/** An `@external` tool's result is input, so it is read as arguments are. */
export function readExternalResult(
  reader: ShapeReader,
  tool: Tool,
  signature: ts.Signature,
): ObjectShape | undefined {
  const { readContext } = reader;
  const supplied = tool.parameters.some(
    ({ from }) => !from.startsWith("argument"),
  );
  if (supplied || tool.timeout || tool.generator || tool.callee.instance)
    readContext.error(
      tool.source,
      `${tool.name} is @external, so nothing here can give it context, a signal or its id, time it out, or hear its progress.`,
      "Declare a plain function whose parameters the model fills. Whoever runs it finds the id in `pending`.",
    );
  const { type, written } = awaitedOf(readContext.checker, signature);
  if (membersOf(type).every(isUndefined)) return undefined;
  const site = written && { node: written, scope: undefined };
  const shape = readNestedType(reader, "result", type, site);
  if (shape instanceof Refusal) {
    const place = written ?? signature.declaration!;
    for (const error of shape.toErrors(readContext, tool.name, place))
      readContext.report(error);
    return undefined;
  }
  const optional = membersOf(type).some(isUndefined) || undefined;
  const properties = [{ name: "result", shape, optional }];
  return reader.intern<ObjectShape>({ kind: "object", properties });
}
