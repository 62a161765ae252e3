export interface Position {
  /** An absolute path. */
  file: string;
  /** Lines and columns count from 1. */
  line: number;
  column: number;
}

export interface Diagnostic {
  severity: "error" | "warning";
  /** The cause. */
  message: string;
  /** A rewrite that works. */
  fix?: string;
  at?: Position;
  /** Another place involved, such as the first of two tools with one name. */
  related?: { message: string; at: Position };
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

/** Thrown where nothing more can be done, such as on an unreadable config. */
export class DiagnosticError extends Error {
  readonly diagnostics: Diagnostic[];

  constructor(...diagnostics: Omit<Diagnostic, "severity">[]) {
    super(diagnostics.map(({ message }) => message).join("\n"));
    this.diagnostics = diagnostics.map((d) => ({ severity: "error", ...d }));
  }
}

export function positionIn(
  file: string,
  text: string,
  offset: number,
): Position {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { file, line: lines.length, column: lines.at(-1)!.length + 1 };
}
