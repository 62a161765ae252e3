import { createInterface } from "node:readline/promises";

export interface User {
  /** Gives undefined when there is nobody left to answer. */
  ask(prompt: string): Promise<string | undefined>;
  /** Aborts when the user leaves. */
  signal?: AbortSignal;
}

/** Gives these answers in order, and never reads standard input. */
export function scriptedUser(...answers: string[]): User {
  return {
    async ask(prompt) {
      const answer = answers.shift();
      console.log(prompt + (answer ?? "(no more input)"));
      return answer;
    },
  };
}

/** Reads the keyboard until Ctrl-C or Ctrl-D. */
export function keyboardUser(): User {
  const lines = createInterface(process.stdin, process.stdout);
  const left = new AbortController();
  lines.once("close", () => left.abort());
  const { signal } = left;
  return {
    signal,
    ask: (prompt) => lines.question(prompt, { signal }).catch(() => undefined),
  };
}
