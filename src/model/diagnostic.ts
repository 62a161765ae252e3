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

/** Text that is equal for equal positions. */
export function placeOf({ file, line, column }: Position): string {
  return `${file}:${line}:${column}`;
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

/** Turns offsets in a file's text into positions. */
export function positionsIn(
  file: string,
  text: string,
): (offset: number) => Position {
  let starts: number[] | undefined;
  return (offset) => {
    starts ??= [0, ...Array.from(text.matchAll(/\n/g), (m) => m.index + 1)];
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle]! <= offset) low = middle;
      else high = middle - 1;
    }
    return { file, line: low + 1, column: offset - starts[low]! + 1 };
  };
}
