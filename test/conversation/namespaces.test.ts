import { expect, test } from "vitest";
import { project } from "../support/project.js";

const p = project({
  "src/tools.ts":
    "/** Finds. @tool */\nexport function find(): number { return 1; }",
});
await p.generate("openai-responses");
const { run } = (await p.load("openai-responses"))["openai-responses"];

test.each([
  ["crm", "unknown_tool"],
  ["find", undefined],
  [undefined, undefined],
])(
  "a call to find in the namespace %s fails as %s, fresh or resumed",
  async (namespace, kind) => {
    const call = {
      type: "function_call",
      call_id: "a",
      name: "find",
      namespace,
      arguments: "{}",
    };
    for (const [input, outputs] of [
      [[], [[call], []]],
      [[call], [[]]],
    ]) {
      const client = async () => ({
        status: "completed",
        output: outputs.shift(),
      });
      const { results, messages } = await run({
        client,
        request: { model: "m", input },
      });
      expect(results.map(({ error }) => error?.kind)).toEqual([kind]);
      expect(messages[0]).toEqual(call);
    }
  },
);
