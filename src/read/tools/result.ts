import { ts } from "ts-morph";
import { isOpenData, reachable, type Shape } from "../../model/shape.js";
import type { Tool } from "../../model/tool.js";
import { builtinName, isUndefined, membersOf } from "../read-context.js";
import { readNestedType } from "../types/collections.js";
import { contentsOf } from "../types/results/contents.js";
import {
  GENERATOR_PARTS,
  generatorPartOf,
  isAsyncGenerator,
  isGeneratorFunction,
  type GeneratorPart,
} from "../types/results/generators.js";
import { LostTypes } from "../types/results/lost-types.js";
import { HOLDS_HIDDEN, Refusal, usersOwn } from "../types/problem.js";
import { concealing } from "../types/results/result-objects.js";
import type { ShapeReader } from "../types/shapes.js";
import { functionOf, valueOf } from "./syntax.js";

/** What a function gives once it is awaited, and where that type is written. */
export function awaitedOf(
  checker: ts.TypeChecker,
  signature: ts.Signature,
): { type: ts.Type; written: ts.Node | undefined } {
  const returned = signature.getReturnType();
  const type = checker.getAwaitedType(returned) ?? returned;
  return { type, written: signature.declaration?.type };
}

export function readResult(
  reader: ShapeReader,
  signature: ts.Signature,
  declaration: ts.Node,
): Pick<Tool, "result" | "generator"> {
  const { checker } = reader.readContext;
  const { type, written } = awaitedOf(checker, signature);
  if (!isAsyncGenerator(type) && !isGeneratorFunction(functionOf(declaration)))
    return { result: readOutput(reader, type, written, declaration) };
  const read = (part: GeneratorPart) => {
    const own = generatorPartOf(checker, type, part);
    const isSpeltOut =
      written &&
      ts.isTypeReferenceNode(written) &&
      builtinName(reader.readContext.symbolOf(written.typeName))?.startsWith(
        "Async",
      );
    const node = isSpeltOut
      ? written.typeArguments?.[GENERATOR_PARTS[part]]
      : undefined;
    if (own) return readOutput(reader, own, node, declaration, part);
    return void reader.readContext.error(
      reader.readContext.positionOf(usersOwn(written) ?? declaration),
      "This generator's type does not say what it yields and returns.",
      "Declare it as AsyncGenerator<Progress, Result>, or leave the type to inference.",
    );
  };
  return { result: read("return"), generator: { yields: read("yield") } };
}

/**
 * The shape of what a tool gives, or nothing if it gives nothing. `written` is
 * where the type stands in the source, and `declaration` is the tool's.
 */
function readOutput(
  reader: ShapeReader,
  type: ts.Type,
  written: ts.Node | undefined,
  declaration: ts.Node,
  part?: GeneratorPart,
): Shape | undefined {
  const { readContext } = reader;
  if (type.flags & ts.TypeFlags.Never || membersOf(type).every(isUndefined))
    return undefined;
  const site = written && { node: written, scope: undefined };
  const own = !part && !written && functionOf(declaration);
  let outcome =
    own && reader.hidden.isInferredFromHidden(own)
      ? HOLDS_HIDDEN
      : readNestedType(reader, "", type, site);
  if (!(outcome instanceof Refusal)) {
    const lost = findLostTypes(reader, outcome, type, declaration, part);
    if (lost?.changesReading)
      outcome = readNestedType(reader.knowing(lost), "", type, site);
    if (!(outcome instanceof Refusal))
      return concealing(reader, outcome, [...(lost?.concealed ?? [])]);
  }
  const place =
    usersOwn(written) ??
    ts.getNameOfDeclaration(declaration as ts.Declaration) ??
    declaration;
  if (outcome.isHidden)
    readContext.error(
      readContext.positionOf(place),
      "This tool returns a @hidden type, and only a property can be hidden.",
      "Return an object that has it as a property.",
    );
  else
    for (const error of outcome
      .under("result")
      .toErrors(readContext, reader.tool, place))
      readContext.report(error);
  return undefined;
}

/** Looks into a function whose own type is inferred, or is not the tool's. */
function findLostTypes(
  reader: ShapeReader,
  shape: Shape,
  type: ts.Type,
  declaration: ts.Node,
  part: GeneratorPart | undefined,
): LostTypes | undefined {
  const own = functionOf(declaration);
  const start =
    own ?? valueOf(declaration) ?? (declaration as ts.NamedDeclaration).name;
  if (!start || (own === declaration && own.type)) return undefined;
  const isOpen = isOpenData(shape);
  if (!isOpen && ![...reachable(shape)].some(({ kind }) => kind === "object"))
    return undefined;
  const lost = new LostTypes(reader, isOpen, part);
  lost.visit(start, isOpen ? contentsOf(reader, type).hidden : undefined);
  return lost;
}
