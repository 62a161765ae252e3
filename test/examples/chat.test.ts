import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import {
  afterEach,
  beforeEach,
  expect,
  onTestFinished,
  test,
  vi,
} from "vitest";
import {
  anthropicAssistant,
  chooseAssistant,
  openaiAssistant,
} from "../../examples/support-desk/src/chat/assistants.js";
import { converse } from "../../examples/support-desk/src/chat/converse.js";
import { serveScript } from "../../examples/support-desk/src/chat/script.js";
import { scriptedUser } from "../../examples/support-desk/src/chat/users.js";

let refundOrder;
let context;

beforeEach(() => {
  refundOrder = vi.fn<() => string>(() => "paid");
  context = { billing: { refundOrder }, session: {}, db: {} };
  vi.spyOn(console, "log").mockReturnValue();
  vi.spyOn(process.stdout, "write").mockReturnValue(true);
});
afterEach(() => vi.restoreAllMocks());

test.each([
  [{}, "set OPENAI_API_KEY and OPENAI_MODEL, or ANTHROPIC_API_KEY and"],
  [{ OPENAI_API_KEY: "key" }, "but OPENAI_MODEL must name a model"],
  [{ ANTHROPIC_API_KEY: "key", OPENAI_MODEL: "m" }, "but ANTHROPIC_MODEL"],
])("%j says what is missing", (env, missing) => {
  expect(chooseAssistant(env)).toEqual({
    notice: expect.stringContaining(missing),
  });
});

test("the provider that has both a key and a model is chosen", () => {
  const env = {
    OPENAI_API_KEY: "key",
    ANTHROPIC_API_KEY: "key",
    ANTHROPIC_MODEL: "m",
  };
  expect(chooseAssistant(env)).toEqual({
    assistant: expect.any(Function),
    notice: "Using Anthropic's m.",
  });
});

/** An OpenAI client whose model asks for a refund, then only talks. */
function refundingClient(requests) {
  const call = {
    name: "refund_order",
    arguments: '{"orderId":"ord_1","cents":5,"reason":"late"}',
  };
  async function fetch(_url, { body }) {
    const choice =
      requests.push(JSON.parse(body)) === 1
        ? {
            delta: { tool_calls: [{ index: 0, id: "1", function: call }] },
            finish_reason: "tool_calls",
          }
        : { delta: { content: "Done." }, finish_reason: "stop" };
    const chunk = JSON.stringify({ choices: [{ index: 0, ...choice }] });
    return new Response(`data: ${chunk}\n\ndata: [DONE]\n\n`);
  }
  return new OpenAI({ apiKey: "none", baseURL: "http://127.0.0.1", fetch });
}

test.each([
  [["y"], 1],
  [[" Yes "], 1],
  [["yesterday"], 0],
  [[""], 0],
  [[], 0],
])("the answer %j pays %i refunds", async (answer, refunds) => {
  const requests = [];
  const assistant = openaiAssistant(refundingClient(requests), "m");
  await converse(assistant, scriptedUser("Refund it.", ...answer), context);
  expect(refundOrder).toHaveBeenCalledTimes(refunds);
  expect(requests).toHaveLength(2);
});

test("a later question carries the conversation so far", async () => {
  const requests = [];
  const assistant = openaiAssistant(refundingClient(requests), "m");
  await converse(
    assistant,
    scriptedUser("Refund it.", "y", "Thanks."),
    context,
  );
  expect(requests[2].messages.map(({ role }) => role)).toEqual([
    "system",
    "user",
    "assistant",
    "tool",
    "assistant",
    "user",
  ]);
});

test("the script stops when a tool fails, so it claims no false success", async () => {
  const script = await serveScript(0);
  onTestFinished(() => void script.close());
  const client = new Anthropic({
    apiKey: "none",
    authToken: null,
    baseURL: script.url,
  });
  // This context has no working database.
  await expect(
    converse(anthropicAssistant(client, "m"), scriptedUser("Go."), context),
  ).rejects.toThrow("left the script");
});
