import { ts } from "ts-morph";
import type { Answer } from "../model/answer.js";
import { referenceTo } from "./program/compiler-internals.js";
import { membersOf } from "./read-context.js";
import type { ToolDeclaration } from "./tools/declarations.js";
import { Refusal } from "./types/problem.js";
import type { ShapeReader } from "./types/shapes.js";

/** Reads the types that are marked `@answer`, as the types of arguments are read. */
export function readAnswers(
  reader: ShapeReader,
  marks: ToolDeclaration[],
): Answer[] {
  return marks.flatMap((marked) => readAnswer(reader, marked) ?? []);
}

function readAnswer(
  reader: ShapeReader,
  { node, tag }: ToolDeclaration,
): Answer | undefined {
  const { readContext } = reader;
  const refuse = (message: string, fix: string) =>
    void readContext.error(
      readContext.positionOf(node, tag.offset),
      message,
      fix,
    );
  if (!ts.isTypeAliasDeclaration(node) && !ts.isInterfaceDeclaration(node))
    return refuse(
      "@answer is for a type or an interface.",
      "Mark one that stands for this, such as `export type Reply = z.infer<typeof reply>`.",
    );
  if (node.typeParameters)
    return refuse(
      `An @answer needs one schema, and ${node.name.text} is generic.`,
      "Mark a type that gives it its type arguments.",
    );
  if (/\s/.test(tag.value))
    return refuse(
      "Only the answer's name may follow @answer on its line.",
      "Put the description above the tag.",
    );
  const symbol = readContext.symbolAt(node.name)!;
  const path = exportPath(readContext.checker, node.getSourceFile(), symbol);
  if (!path)
    return refuse(
      `@answer needs \`${node.name.text}\` to be exported, so that the generated code can name it.`,
      "Add `export` in front of it.",
    );

  const name = (reader.tool = tag.value || node.name.text);
  const type = readContext.checker.getDeclaredTypeOfSymbol(symbol);
  const shape = reader.under(node.name.text, node, () =>
    reader.read(
      membersOf(type),
      reader.follow({ node: referenceTo(node.name), scope: undefined }),
    ),
  );
  if (!(shape instanceof Refusal))
    return { name, source: readContext.positionOf(node.name), shape, path };
  for (const error of shape.toErrors(readContext, name, node))
    readContext.report(error);
  return undefined;
}

/** The names that lead from a file's exports, through any namespaces, to a symbol. */
function exportPath(
  checker: ts.TypeChecker,
  owner: ts.SourceFile | ts.ModuleDeclaration,
  wanted: ts.Symbol,
): string[] | undefined {
  const module = checker.getSymbolAtLocation(
    ts.isSourceFile(owner) ? owner : owner.name,
  );
  for (const exported of module?.exports?.values() ?? []) {
    const isAlias = exported.flags & ts.SymbolFlags.Alias;
    const target = isAlias ? checker.getAliasedSymbol(exported) : exported;
    if (target === wanted) return [exported.name];
    const namespace =
      !isAlias && target.declarations?.find(ts.isModuleDeclaration);
    const inner = namespace && exportPath(checker, namespace, wanted);
    if (inner) return [exported.name, ...inner];
  }
  return undefined;
}
