import { ts } from "ts-morph";
import type { Answer } from "../model/answer.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { Tool } from "../model/tool.js";
import { readAnswers } from "./answers.js";
import { reportMisplacedTags } from "./comments/misplaced-tags.js";
import { marksIn } from "./tools/declarations.js";
import { AnnotationReader } from "./comments/annotations.js";
import { compareText } from "./types/order.js";
import type { ReadContext } from "./read-context.js";
import { ShapeReader, type Shared } from "./types/shapes.js";
import { readTools, type ToolSettings } from "./tools/tool.js";
import { SourceFollower } from "./types/type-origin.js";
import { SchemaTypeReader } from "./validators/index.js";
import { mayHoldSchemas } from "./validators/schema-values.js";

export interface Found {
  tools: Tool[];
  answers: Answer[];
  diagnostics: Diagnostic[];
}

/** After the first few, a file's syntax errors only follow from one another. */
const SYNTAX_ERRORS_SHOWN = 3;

/** Reads the marked functions and types in some files of a program. */
export function readDeclarations(
  readContext: ReadContext,
  paths: string[],
  settings: ToolSettings,
  project: Pick<Shared, "interner" | "evaluator" | "packages">,
  beforeFile?: () => void,
): Found {
  const annotationReader = new AnnotationReader(readContext);
  const shared = {
    ...project,
    readContext,
    annotationReader,
    source: new SourceFollower(readContext, annotationReader),
  };
  const readers = {
    arguments: new ShapeReader(shared, false),
    results: new ShapeReader(shared, true),
  };
  const marksByFile = paths.map((path) => marksIn(readContext, path, "tool"));
  if (mayHoldSchemas(readContext.program))
    readers.arguments.schemas = new SchemaTypeReader(
      readers.arguments,
      new ShapeReader(shared, false),
    );
  const tools = marksByFile.flatMap((marks) => {
    beforeFile?.();
    return readTools(readers, marks, settings);
  });
  readers.arguments.schemas?.enterTool(undefined);
  const answers = readAnswers(
    readers.arguments,
    paths.flatMap((path) => marksIn(readContext, path, "answer")),
  );
  reportMisplacedTags(readContext, marksByFile.flat(), tools);
  const broken = [...readContext.touched].flatMap((file) =>
    syntaxErrors(readContext, file),
  );
  // What else is found in a file that does not parse is mostly noise.
  const files = new Set(broken.map(({ at }) => at!.file));
  const others = readContext.diagnostics.filter(
    ({ at }) => !files.has(at?.file ?? ""),
  );
  return { tools, answers, diagnostics: [...broken, ...others].sort(byPlace) };
}

export function byPlace({ at: a }: Diagnostic, { at: b }: Diagnostic): number {
  if (!a || !b) return Number(!a) - Number(!b);
  return compareText(a.file, b.file) || a.line - b.line || a.column - b.column;
}

function syntaxErrors(
  readContext: ReadContext,
  file: ts.SourceFile,
): Diagnostic[] {
  return readContext.program
    .getSyntacticDiagnostics(file)
    .slice(0, SYNTAX_ERRORS_SHOWN)
    .map(({ messageText, start }) => ({
      severity: "error",
      message: `Syntax error: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
      at: readContext.positionOf(file, start),
    }));
}
