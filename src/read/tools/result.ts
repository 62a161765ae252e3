import { ts } from "ts-morph";
import { isOpenData, reachable, type Shape } from "../../model/shape.js";
import { isUndefined, membersOf } from "../read-context.js";
import { readSlot } from "../types/collections.js";
import { contentsOf } from "../types/contents.js";
import { LostTypes } from "../types/lost-types.js";
import { Refusal } from "../types/problem.js";
import { concealing } from "../types/result-objects.js";
import type { ShapeReader } from "../types/shapes.js";
import { functionOf, valueOf } from "./syntax.js";

export function readResult(
  reader: ShapeReader,
  signature: ts.Signature,
  declaration: ts.Node,
): Shape | undefined {
  const returned = signature.getReturnType();
  const type = reader.reading.checker.getAwaitedType(returned) ?? returned;
  return readOutput(reader, type, signature.declaration?.type, declaration);
}

/**
 * The shape of what a tool gives, or nothing if it gives nothing. `written` is
 * where the type stands in the source, and `declaration` is the tool's.
 */
export function readOutput(
  reader: ShapeReader,
  type: ts.Type,
  written: ts.Node | undefined,
  declaration: ts.Node,
): Shape | undefined {
  const { reading } = reader;
  if (type.flags & ts.TypeFlags.Never || membersOf(type).every(isUndefined))
    return undefined;
  const site = written && { node: written, scope: undefined };
  let outcome = readSlot(reader, "", type, site);
  if (!(outcome instanceof Refusal)) {
    const lost = findLostTypes(reader, outcome, type, declaration);
    if (lost?.changesReading)
      outcome = readSlot(reader.knowing(lost), "", type, site);
    if (!(outcome instanceof Refusal))
      return concealing(reader, outcome, [...(lost?.concealed ?? [])]);
  }
  const place =
    written ??
    ts.getNameOfDeclaration(declaration as ts.Declaration) ??
    declaration;
  if (outcome.isHidden)
    reading.error(
      reading.positionOf(place),
      "This tool returns a @hidden type, and only a property can be hidden.",
      "Return an object that has it as a property.",
    );
  else
    for (const error of outcome
      .under("result")
      .toErrors(reading, reader.tool, place))
      reading.report(error);
  return undefined;
}

/** Looks into a function whose own type is inferred, or is not the tool's. */
function findLostTypes(
  reader: ShapeReader,
  shape: Shape,
  type: ts.Type,
  declaration: ts.Node,
): LostTypes | undefined {
  const own = functionOf(declaration);
  const start =
    own ?? valueOf(declaration) ?? (declaration as ts.NamedDeclaration).name;
  if (!start || (own === declaration && own.type)) return undefined;
  const isOpen = isOpenData(shape);
  if (!isOpen && ![...reachable(shape)].some(({ kind }) => kind === "object"))
    return undefined;
  const lost = new LostTypes(reader, isOpen);
  lost.visit(start, isOpen ? contentsOf(reader, type).hidden : undefined);
  return lost;
}
