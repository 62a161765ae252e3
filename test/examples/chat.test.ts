import Anthropic from "@anthropic-ai/sdk";
import {
  afterEach,
  beforeEach,
  expect,
  onTestFinished,
  test,
  vi,
} from "vitest";
import { scriptedClient } from "../../src/testing/index.js";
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

/** The model asks for a refund, then only talks. */
function refundingClient() {
  const refund = { orderId: "ord_1", cents: 5, reason: "late" };
  return scriptedClient("openai", [
    { calls: [{ name: "refund_order", arguments: refund }] },
    { text: "Done." },
    { text: "Done." },
  ]);
}

test.each([
  [["y"], 1],
  [[" Yes "], 1],
  [["yesterday"], 0],
  [[""], 0],
  [[], 0],
])("the answer %j pays %i refunds", async (answer, refunds) => {
  const client = refundingClient();
  const assistant = openaiAssistant(client, "m");
  await converse(assistant, scriptedUser("Refund it.", ...answer), { context });
  expect(refundOrder).toHaveBeenCalledTimes(refunds);
  expect(client.requests).toHaveLength(2);
});

test("a later question carries the conversation so far", async () => {
  const client = refundingClient();
  const assistant = openaiAssistant(client, "m");
  await converse(assistant, scriptedUser("Refund it.", "y", "Thanks."), {
    context,
  });
  expect(client.requests[2].messages.map(({ role }) => role)).toEqual([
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
    converse(anthropicAssistant(client, "m"), scriptedUser("Go."), { context }),
  ).rejects.toThrow("left the script");
});
