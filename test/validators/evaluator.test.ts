import { join } from "node:path";
import { expect, test } from "vitest";
import { Evaluator } from "../../src/read/validators/evaluate/evaluator.js";

/** The reasons why each piece of code has no value, in one thread. */
function reasonsFor(options, ...pieces) {
  const evaluator = new Evaluator(
    { text: () => "" } as never,
    {} as never,
    options,
  );
  return evaluator.during([], () =>
    pieces.map(
      (code) =>
        (evaluator.ask("constant", import.meta.filename, code) as any).reason,
    ),
  );
}

test("code that never ends is given up, and is the one that is blamed", () => {
  expect(
    reasonsFor({ timeLimit: 0.5 }, "for (;;);", "return 1;", "for (;;);"),
  ).toEqual([
    "it took more than 0.5 seconds",
    "an earlier one ran out of time",
    "it took more than 0.5 seconds",
  ]);
});

test("a thread that cannot start says why", () => {
  const script = join(import.meta.dirname, "missing.js");
  const reason = expect.stringMatching(/did not start .*missing\.js/);
  expect(reasonsFor({ script }, "return 1;", "return 2;")).toEqual([
    reason,
    reason,
  ]);
});
