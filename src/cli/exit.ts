/** Left to end by itself, Node would first take the compiler's heap apart. */
export function exitOncePrinted(status: number): number {
  const { stderr, stdout } = process;
  stderr.write("", () => stdout.write("", () => process.exit(status)));
  return status;
}

/** Keeps a pool or timer that a tool left open from holding up the exit. */
export function exitSoon(status: number): number {
  setTimeout(exitOncePrinted, 500, status).unref();
  return status;
}
