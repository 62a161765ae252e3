import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { styleText } from "node:util";
import type * as CodeFrame from "@babel/code-frame";
import {
  DiagnosticError,
  type Diagnostic,
  type Position,
} from "../model/diagnostic.js";
import { counted } from "../model/wording.js";
import { shownPath } from "../support/shown-path.js";

/** Warnings beyond these get a line each, without a code frame. */
const MAX_WARNINGS = 20;
const MAX_FRAME_WIDTH = 400;

export function paint(
  color: Parameters<typeof styleText>[0],
  text: string,
  stream: NodeJS.WriteStream = process.stderr,
): string {
  return styleText(color, text, { stream });
}

/** Prints to standard error, the errors last, where they are seen. */
export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const warnings = diagnostics.filter(({ severity }) => severity === "warning");
  const blocks = warnings.slice(0, MAX_WARNINGS).map(render);
  if (warnings.length > MAX_WARNINGS)
    blocks.push(warnings.slice(MAX_WARNINGS).map(headline).join("\n"));
  blocks.push(...errors.map(render));
  if (errors.length > 1) blocks.push(`Found ${errors.length} errors.`);
  if (blocks.length > 0) process.stderr.write(`${blocks.join("\n\n")}\n`);
}

const place = ({ file, line, column }: Position): string =>
  `${shownPath(file)}:${line}:${column}`;

function headline({ severity, message, at }: Diagnostic): string {
  const label = paint(severity === "error" ? "red" : "yellow", severity);
  return `${at ? `${paint("cyan", place(at))} ` : ""}${label}: ${message}`;
}

function render(diagnostic: Diagnostic): string {
  const { fix, at, related } = diagnostic;
  const lines = [
    headline(diagnostic),
    at && frame(at),
    related && `${paint("cyan", place(related.at))} ${related.message}`,
    related && frame(related.at),
    fix && `${paint("green", "fix")}: ${fix}`,
  ];
  return lines.filter(Boolean).join("\n");
}

function frame({ file, line, column }: Position): string {
  // Loaded late: most runs have nothing to show.
  const { codeFrameColumns } = createRequire(import.meta.filename)(
    "@babel/code-frame",
  ) as typeof CodeFrame;
  // `main:catalog.json` names no file on the disk, and a pipe cannot be read twice.
  if (!existsSync(file) || !statSync(file).isFile()) return "";
  const text = new TextDecoder().decode(readFileSync(file));
  const around = text.split("\n", line + 1).slice(Math.max(0, line - 2));
  if (around.some(({ length }) => length > MAX_FRAME_WIDTH)) return "";
  return codeFrameColumns(
    text,
    { start: { line, column } },
    { linesAbove: 1, linesBelow: 1 },
  );
}

/** Prints a failure that the user can act on, and any other with its stack. */
export function printFailure(error: unknown): void {
  if (error instanceof DiagnosticError) printDiagnostics(error.diagnostics);
  else if (error instanceof Error && "syscall" in error)
    printDiagnostics([{ severity: "error", message: error.message }]);
  else console.error("Toolwright failed unexpectedly:", error);
}

export function printOutcome(
  tools: number,
  answers: number,
  out: string,
  changed: number,
): void {
  const outcome =
    changed > 0 ? `${counted(changed, "file")} changed` : "up to date";
  const more = answers > 0 ? ` and ${counted(answers, "answer")}` : "";
  console.log(
    `${counted(tools, "tool")}${more} in ${shownPath(out)}: ${outcome}.`,
  );
}

/** Rewrites one line of a terminal. No spinner: the compiler would not let it turn. */
export function showProgress(step: string): void {
  if (process.stderr.isTTY)
    process.stderr.write(`\r\x1b[K${step && paint("dim", `${step}…`)}`);
}
