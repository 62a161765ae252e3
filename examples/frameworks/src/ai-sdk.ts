import { generateText } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { createTools } from "./generated/tools/ai-sdk.js";

// Any AI SDK model fits here. This one always makes the same call.
const model = new MockLanguageModelV4({
  doGenerate: {
    content: [
      {
        type: "tool-call",
        toolCallId: "1",
        toolName: "meetingEnd",
        input: '{"start":"2030-01-07T10:00:00Z","minutes":45}',
      },
    ],
    finishReason: { unified: "tool-calls", raw: undefined },
    usage: {
      inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
      outputTokens: { total: 0, text: 0, reasoning: 0 },
    },
    warnings: [],
  },
});

const { staticToolResults } = await generateText({
  model,
  prompt: "When does a 45-minute meeting at ten end?",
  tools: createTools(),
});

for (const { output } of staticToolResults) console.log("Ends at", output.end);
