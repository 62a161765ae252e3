// Written in each provider's shape; no model produced them.
import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";

function functionCall(id: string, name: string, args: object) {
  const call = { name, arguments: JSON.stringify(args) };
  return { id, type: "function", function: call } as const;
}

export const openaiResponse: OpenAI.ChatCompletion = {
  id: "chatcmpl-sample",
  object: "chat.completion",
  created: 0,
  model: "sample",
  choices: [
    {
      index: 0,
      finish_reason: "tool_calls",
      logprobs: null,
      message: {
        role: "assistant",
        content: null,
        refusal: null,
        // In strict mode a model must send every key: null leaves one out, and
        // a field that can also be cleared says which it means.
        tool_calls: [
          functionCall("call_1", "search_tickets", {
            filter: { all: [{ status: "open" }, { tag: "damage" }] },
            sort: null,
            limit: null,
          }),
          functionCall("call_2", "update_customer", {
            id: "cus_1001",
            patch: {
              name: null,
              email: null,
              phone: { value: null },
              plan: null,
            },
          }),
          functionCall("call_3", "quote_refund", {
            orderId: "ord_5001",
            items: [{ key: "LAMP-01", value: 1 }],
          }),
        ],
      },
    },
  ],
};

function toolUse(
  id: string,
  name: string,
  input: object,
): Anthropic.ToolUseBlock {
  return { type: "tool_use", id, name, input, caller: { type: "direct" } };
}

export const anthropicResponse: Pick<
  Anthropic.Message,
  "role" | "content" | "stop_reason"
> = {
  role: "assistant",
  stop_reason: "tool_use",
  content: [
    // A number sent as text has one reading, so it is repaired.
    toolUse("toolu_1", "refund_order", {
      orderId: "ord_5001",
      cents: "4500",
      reason: "damaged",
    }),
    // The function refuses this one: the order has already shipped.
    toolUse("toolu_2", "cancel_order", { id: "ord_5001" }),
    // This one never reaches its function.
    toolUse("toolu_3", "update_ticket", {
      id: 1,
      patch: { priorty: "low", dueAt: "2026-02-30T09:00:00Z" },
    }),
  ],
};
