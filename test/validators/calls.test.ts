import { generateText, isStepCount } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { beforeEach, expect, test } from "vitest";
import { scriptedClient } from "../../src/testing/index.js";
import { project } from "../support/project.js";

const app = project({
  "src/schemas.ts": `
    import { z } from "zod";
    const log = (word: string) => (globalThis as any).checked.push(word);
    export const Shout = z.object({
      word: z.string().min(2).transform((word) => (log(word), word + "!")),
    });
    export const Name = z.object({
      name: z.string().refine(async (name) => {
        log(name);
        if (name === "crash") throw new Error("postgres://secret");
        return name !== "taken";
      }, "is taken"),
    });`,
  "src/tools.ts": `
    import type { z } from "zod";
    import type { Name, Shout } from "./schemas.js";
    /** Shouts. @tool @approval */
    export const shout = (input: z.infer<typeof Shout>) => input.word;
    /** Echoes. @tool */
    export const echo = (input: z.infer<typeof Shout>) => input.word;
    /** Registers. @tool */
    export const register = (input: z.infer<typeof Name>) => input.name;
    /** The reply. @answer */
    export type Reply = z.infer<typeof Shout>;`,
});
await app.generate("ai-sdk", "anthropic");
const out = await app.load("ai-sdk", "anthropic");

let checked;
beforeEach(() => {
  checked = globalThis.checked = [];
});

const send = (name, args, options?) =>
  out.dispatch({ id: "1", name, arguments: args }, options);

test("a schema runs once, after repairs and before approval", async () => {
  const asked = [];
  const approve = (call) => asked.push(call.arguments) > 0;
  expect((await send("shout", '{"word": "hi",}', { approve })).value).toBe(
    "hi!",
  );
  expect(
    (await send("shout", { word: "h" }, { approve })).error.issues,
  ).toMatchObject([{ path: "word" }]);
  expect([checked, asked]).toEqual([["hi"], [{ word: "hi!" }]]);
});

test("an asynchronous refinement runs once, and what it throws is private", async () => {
  expect((await send("register", { name: "taken" })).error.message).toContain(
    "name: is taken",
  );
  const crashed = await send("register", { name: "crash" });
  expect(crashed.error).toMatchObject({
    kind: "failed",
    cause: { message: "postgres://secret" },
  });
  expect(JSON.stringify(crashed)).not.toContain("secret");
  expect(checked).toEqual(["taken", "crash"]);
});

test("parseArguments, parseAnswer and schemas apply the rules", async () => {
  expect(out.parseArguments("echo", { word: "hi" })).toEqual({
    ok: true,
    value: { word: "hi!" },
    repairs: [],
  });
  expect(out.parseArguments("echo", { word: "h" }).ok).toBe(false);
  expect(out.parseAnswer("Reply", '{"word":"hi"}').value).toEqual({
    word: "hi!",
  });
  expect(out.schemas.echo["~standard"].validate({ word: "hi" })).toEqual({
    value: { word: "hi!" },
  });
});

test("parseArguments cannot wait for a schema, and schemas can", async () => {
  expect(out.parseArguments("register", { name: "free" }).error).toEqual({
    kind: "failed",
    message: expect.stringContaining("asynchronous"),
  });
  expect(
    await out.schemas.register["~standard"].validate({ name: "taken" }),
  ).toEqual({
    issues: [{ message: "is taken", path: ["name"] }],
  });
  expect(checked).toEqual(["taken"]);
});

test("a paused run resumes from the arguments as they were sent", async () => {
  const client = scriptedClient("anthropic", [
    { calls: [{ id: "a", name: "shout", arguments: { word: "hi" } }] },
    { text: "Done." },
  ]);
  const request = {
    model: "test",
    max_tokens: 9,
    messages: [{ role: "user", content: "Hello" }],
  };
  const paused = await out.anthropic.run({ client, request });
  expect(paused.pending).toMatchObject([{ arguments: { word: "hi!" } }]);
  const messages = JSON.parse(JSON.stringify(paused.messages));
  await out.anthropic.run({
    client,
    request: { ...request, messages },
    approvals: { a: true },
  });
  expect(client.requests[1].messages.at(-1).content).toMatchObject([
    { content: "hi!" },
  ]);
  expect(checked).toEqual(["hi", "hi"]);
});

async function throughSdk(
  calls,
  messages = [{ role: "user", content: "Hello" }],
) {
  const model = new MockLanguageModelV4({
    doGenerate: async () => ({
      content: calls.splice(0).map(([toolName, input], i) => ({
        type: "tool-call",
        toolCallId: `${i}`,
        toolName,
        input: JSON.stringify(input),
      })),
      finishReason: { unified: "tool-calls" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    }),
  });
  const tools = out["ai-sdk"].createTools();
  const result = await generateText({
    model,
    messages,
    tools,
    stopWhen: isStepCount(2),
  });
  return {
    result,
    prompt: JSON.stringify(model.doGenerateCalls.at(-1).prompt),
  };
}

test("the AI SDK stores the input as it was sent, and the schema runs once", async () => {
  const { prompt } = await throughSdk([["echo", { word: "hi" }]]);
  expect(prompt).toContain('"input":{"word":"hi"}');
  expect(prompt).toContain('"value":"hi!"');
  expect(checked).toEqual(["hi"]);
});

test("the AI SDK asks only about a valid call, which a resume transforms once", async () => {
  const { result } = await throughSdk([
    ["shout", { word: "h" }],
    ["shout", { word: "hi" }],
  ]);
  const requests = result.content.filter(
    ({ type }) => type === "tool-approval-request",
  );
  expect(requests).toHaveLength(1);
  const answer = {
    type: "tool-approval-response",
    approvalId: requests[0].approvalId,
    approved: true,
  };
  const history = [
    { role: "user", content: "Hello" },
    ...result.response.messages,
    { role: "tool", content: [answer] },
  ];
  const { prompt } = await throughSdk([], JSON.parse(JSON.stringify(history)));
  expect(prompt).toContain('"value":"hi!"');
});

test("a changed rule, in a file that no type depends on, makes the output stale", () => {
  const limited = project(
    {
      "src/limits.ts":
        'console.log("loaded");\nexport const most: number = (console.log("read"), 7);',
      "src/tools.ts": `
      import { z } from "zod";
      import { most } from "@/limits.js";
      export const Count = z.number().max(most);
      /** Counts. @tool */
      export const count = (n: z.infer<typeof Count>) => n;`,
    },
    { paths: { "@/*": ["./src/*"] } },
  );
  expect(limited.cli().output).toMatch(/^1 tool in [^\n]*\n$/);
  expect(limited.cli("check").status).toBe(0);
  limited.write("src/limits.ts", "export const most: number = 9;");
  expect(limited.cli("check").status).toBe(1);
}, 60_000);

test("an @example is held against the rules that a schema shows", async () => {
  const { diagnostics } = await project({
    "src/tools.ts": `
      import { z } from "zod";
      export const Page = z.object({ size: z.number().max(9) });
      /**
       * Lists. @tool
       * @example {"size": 9}
       * @example {"size": 10}
       */
      export const list = (page: z.infer<typeof Page>) => page;`,
  }).inspect();
  expect(diagnostics.map(({ message }) => message)).toEqual([
    expect.stringContaining("`size` must be at most 9, got 10"),
  ]);
});
