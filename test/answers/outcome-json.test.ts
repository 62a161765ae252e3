import { expect, test } from "vitest";
import { scriptedClient } from "../../src/testing/index.js";
import { project } from "../support/project.js";

const app = project({
  "src/answers.ts": `import { z } from "zod";
    export const Review = z.object({
      verdict: z.string(),
      /** @hidden */
      queue: z.string().default("fraud"),
    });
    /** @answer */
    export type Reviewed = z.infer<typeof Review>;
    /** @answer */
    export interface Totals { cents: bigint; tags: Set<string> }`,
});
await app.generate("openai");
const { openai } = await app.load("openai");

const answering = (answer, text) =>
  openai.run({
    client: scriptedClient("openai", [{ text }]),
    request: { model: "m", messages: [{ role: "user", content: "Go." }] },
    answer,
    maxTurns: 1,
  });

const inJson = (outcome) => JSON.parse(JSON.stringify(outcome));

test("the output compiles", () => {
  expect(app.compile()).toBe("");
});

test("a hidden default is in the answer, and not in the outcome's JSON", async () => {
  const outcome = await answering("Reviewed", '{"verdict":"pay"}');
  expect(outcome.answer).toEqual({ verdict: "pay", queue: "fraud" });
  expect(inJson(outcome).answer).toEqual({ verdict: "pay" });
  expect(JSON.stringify(outcome)).not.toContain("fraud");
});

test("a bigint and a Set are written as the model sends them", async () => {
  const outcome = await answering("Totals", '{"cents":"12","tags":["a"]}');
  expect(inJson(outcome)).toMatchObject({
    stop: "end",
    answer: { cents: "12", tags: ["a"] },
  });
});

test("no answer stays none", async () => {
  const outcome = await answering("Totals", "I cannot tell.");
  expect(outcome.stop).toBe("invalid_answer");
  expect(inJson(outcome)).not.toHaveProperty("answer");
});
