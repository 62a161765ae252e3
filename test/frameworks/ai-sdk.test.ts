import { generateText, isStepCount, streamText } from "ai";
import { convertArrayToReadableStream, MockLanguageModelV4 } from "ai/test";
import { expect, test, vi } from "vitest";
import { project } from "../support/project.js";
import { AT, BOOKED, CALENDAR } from "./calendar.js";

const calendar = project({
  "src/tools.ts": CALENDAR,
  "src/main.ts": `
    import { generateText, type LanguageModel, type ToolSet } from "ai";
    import { createTools } from "./generated/tools/ai-sdk.js";

    declare const model: LanguageModel;
    const tools = createTools({ context: { log: [] } });
    tools satisfies ToolSet;
    for (const result of (await generateText({ model, prompt: "", tools })).staticToolResults) {
      if (result.toolName !== "book") continue;
      result.input.at satisfies string;
      result.output.rooms satisfies string[];
      // @ts-expect-error No such property.
      result.output.room;
    }
    // @ts-expect-error The tools need their context.
    createTools();`,
});
await calendar.generate("ai-sdk");
const { createTools } = (await calendar.load("ai-sdk"))["ai-sdk"];

const usage = { inputTokens: {}, outputTokens: {} };
const toolCalls = (calls) =>
  calls.map(([toolName, input = {}], index) => ({
    type: "tool-call",
    toolCallId: `${index}`,
    toolName,
    input: typeof input === "string" ? input : JSON.stringify(input),
  }));

/** One step of calls. `told` is what the model then hears of each. */
async function converse(calls, options?, settings?) {
  const log = [];
  const model = new MockLanguageModelV4({
    doGenerate: async () => ({
      content: model.doGenerateCalls.length > 1 ? [] : toolCalls(calls),
      finishReason: { unified: "tool-calls" },
      usage,
      warnings: [],
    }),
  });
  const result = await generateText({
    model,
    messages: [{ role: "user", content: "Hello" }],
    tools: createTools({ context: { log }, ...options }),
    stopWhen: isStepCount(2),
    ...settings,
  });
  const [first, second] = model.doGenerateCalls;
  const told = second?.prompt.at(-1).content.map(({ output }) => output);
  return { result, log, told, offered: first.tools, history: second?.prompt };
}

test("the tools are a typed ToolSet", () => {
  expect(calendar.compile()).toBe("");
});

test("arguments are repaired, and the history stays JSON", async () => {
  const { told, history } = await converse([
    ["book", { at: AT, minutes: "5", fee: 7 }],
  ]);
  expect(told).toEqual([{ type: "json", value: BOOKED }]);
  expect(history[1].content[0].input).toEqual({
    at: "2027-01-05T10:00:00.000Z",
    minutes: 5,
    fee: "7",
  });
});

test("repairToolCall can pass on sloppy JSON, and cut JSON still fails", async () => {
  const repairToolCall = async ({ toolCall }) => ({
    ...toolCall,
    input: JSON.stringify(toolCall.input),
  });
  const calls = [
    ["guests", "```json\n{'count':2,}\n```"],
    ["guests", '{"count":1'],
  ];
  const { told } = await converse(calls, {}, { repairToolCall });
  expect(told[0].value).toHaveLength(2);
  expect(told[1].value).toContain("cut off");
});

test("failures are tool errors, with exceptions kept private", async () => {
  const { told, result } = await converse([["book", { att: AT }], ["sync"]]);
  expect(told).toEqual([
    { type: "error-text", value: expect.stringMatching(/att.*"at"/) },
    { type: "error-text", value: "Error: The call failed." },
  ]);
  const { error } = result.steps[0].content.at(-1);
  expect(error.cause.message).toContain("secret");
});

test("@hidden reaches neither the model nor the SDK's stream", async () => {
  const finish = { type: "finish", finishReason: { unified: "stop" }, usage };
  const stream = convertArrayToReadableStream([
    ...toolCalls([["guests"], ["find", { name: "B" }]]),
    finish,
  ]);
  const model = new MockLanguageModelV4({ doStream: { stream } });
  const tools = createTools();
  const streamed = streamText({ model, prompt: "Hello", tools });
  const sent = await streamed.toUIMessageStreamResponse().text();
  expect(sent).toContain('"output":[{"name":"A"}]');
  expect(sent).not.toMatch(/secret|error/);
});

test("nothing and too much are both said in words", async () => {
  const calls = [
    ["find", { name: "B" }],
    ["guests", { count: 9 }],
  ];
  const { told } = await converse(calls, { maxResultLength: 20 });
  expect(told[0].value).toContain("returned nothing");
  expect(told[1].value).toContain("[Cut:");
});

test("content() arrives as files, also from stored JSON", async () => {
  const { told, result } = await converse([["chart"]]);
  expect(told[0].value).toMatchObject([
    { type: "text", text: "Your week" },
    { type: "file", mediaType: "image/png", data: { data: "AQI=" } },
    { type: "file", mediaType: "application/pdf", filename: "week 1.pdf" },
  ]);
  const output = JSON.parse(
    JSON.stringify(result.steps[0].toolResults[0].output),
  );
  expect(createTools().chart.toModelOutput({ output })).toEqual(told[0]);
});

test.each([
  [true, ["cancelled 7"]],
  [false, []],
])("the SDK asks for approval, and hears %s", async (approved, ran) => {
  const paused = await converse([["cancel", { id: "7" }]]);
  const { type, approvalId } = paused.result.content.at(-1);
  expect([type, paused.log]).toEqual(["tool-approval-request", []]);
  const answer = { type: "tool-approval-response", approvalId, approved };
  const messages = [
    { role: "user", content: "Hello" },
    ...JSON.parse(JSON.stringify(paused.result.response.messages)),
    { role: "tool", content: [answer] },
  ];
  expect((await converse([], {}, { messages })).log).toEqual(ran);
});

test("approve decides in the SDK's place", async () => {
  const approve = (call) => call.arguments.id === 2;
  const calls = [1, 2].map((id) => ["cancel", { id }]);
  const { log, told } = await converse(calls, { approve });
  expect(log).toEqual(["cancelled 2"]);
  expect(told[0].value).toContain("not approved");
});

test("a step's writes run in order", async () => {
  const calls = ["a", "b"].map((key) => ["save", { notes: { [key]: 1 } }]);
  const { log } = await converse(calls);
  expect(log).toEqual(["saving", "saved a", "saving", "saved b"]);
});

test("an abort reaches the function", async () => {
  const [control, log] = [new AbortController(), []];
  const settings = { abortSignal: control.signal };
  const running = converse([["wait"]], { context: { log } }, settings);
  await vi.waitUntil(() => log.length, 10_000);
  control.abort(new Error("Closed"));
  await Promise.allSettled([running]);
  expect(log).toEqual(["waiting", "stopped"]);
});

test("only narrows the set, and open objects stay open", async () => {
  const { offered } = await converse([], { only: ["lookup", "save"] });
  expect(offered.map(({ name }) => name)).toEqual(["guests", "save"]);
  const { notes } = offered[1].inputSchema.properties;
  expect(notes.additionalProperties).not.toBe(false);
});

test("@defer waits for the SDK's tool search", () => {
  expect(createTools().save.deferLoading).toBeUndefined();
  expect(createTools({ toolSearch: true }).save.deferLoading).toBe(true);
});
