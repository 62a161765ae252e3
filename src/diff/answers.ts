import type { AnswerSpec } from "../model/answer.js";
import type { Change } from "./change.js";
import { diffShapes } from "./shapes.js";

/** The model writes an answer as it does arguments, so one breaks when a value is no longer allowed. */
export function diffAnswers(
  before: readonly AnswerSpec[],
  after: readonly AnswerSpec[],
): Change[] {
  const names = new Set([...before, ...after].map(({ name }) => name));
  return [...names].flatMap((tool): Change[] => {
    const [was, is] = [before, after].map((answers) =>
      answers.find(({ name }) => name === tool),
    );
    if (!was) return [{ tool, message: "answer added", breaking: false }];
    if (!is) return [{ tool, message: "answer removed", breaking: true }];
    return diffShapes(was.shape, is.shape, "arguments").map((change) => ({
      ...change,
      tool,
      path: change.path?.replace(/^arguments/, "answer"),
    }));
  });
}
