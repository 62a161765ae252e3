import { expect } from "vitest";

/**
 * Generates as a user would, and checks that the whole program gives the same.
 * A file that nothing needs is added first: had it been opened, the whole
 * program would have been compared with itself. `opened` is what was.
 */
export async function readBothWays(p) {
  p.write("src/unneeded.ts", "export const unneeded = 1;");
  const details = [];
  const lazy = await p.inspect({}, { onDetail: (line) => details.push(line) });
  const whole = await p.inspect({}, { wholeProgram: true });
  expect([lazy.files, lazy.diagnostics]).toEqual([
    whole.files,
    whole.diagnostics,
  ]);

  const opened = details.flatMap(
    (line) => /^Opened (.*?): /.exec(line)?.[1] ?? [],
  );
  expect(opened).not.toEqual([]);
  expect(opened.join()).not.toContain("unneeded");
  return { ...lazy, opened };
}
