import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";
import context, { choices, postgres } from "./context.js";
import * as anthropic from "./generated/tools/anthropic.js";
import { dispatchAll, type ToolCall } from "./generated/tools/index.js";
import * as openai from "./generated/tools/openai.js";
import { anthropicResponse, openaiResponse } from "./sample-responses.js";

function runCalls(provider: string, calls: ToolCall[]) {
  console.log(`\n== A sample ${provider} response makes these calls\n`);
  for (const { name, arguments: sent } of calls) {
    console.log(name, typeof sent === "string" ? sent : JSON.stringify(sent));
  }
  return dispatchAll(calls, {
    context,
    choices,
    approve: (call) =>
      call.name === "refund_order" && call.arguments.cents <= 5000,
  });
}

function showReply(provider: string, reply: unknown) {
  console.log(`\n== The reply that ${provider} expects\n`);
  console.log(JSON.stringify(reply, null, 2));
}

const openaiTurn = openai.parseResponse(openaiResponse);
const openaiReply: OpenAI.ChatCompletionMessageParam[] = openai.formatResults(
  await runCalls("OpenAI", openaiTurn.calls),
);
showReply("OpenAI", openaiReply);

const anthropicTurn = anthropic.parseResponse(anthropicResponse);
const anthropicReply: Anthropic.MessageParam[] = anthropic.formatResults(
  await runCalls("Anthropic", anthropicTurn.calls),
);
showReply("Anthropic", anthropicReply);

await postgres.close();
