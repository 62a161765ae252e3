// A stand-in for Anthropic's API on loopback, so that the chat runs without a key.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import type Anthropic from "@anthropic-ai/sdk";

export const SAMPLE_QUESTION = "Please sort out ticket 1.";

/** Each turn's text, and its tools' arguments by tool name. */
export type Script = [text: string, calls: Record<string, object>][];

const SAMPLE_TURNS: Script = [
  [
    "I'll read the ticket and our policy first.",
    { get_ticket: { id: 1 }, search_articles: { query: "damaged item" } },
  ],
  [
    "One lamp arrived cracked, and we refund damaged items in full.",
    { quote_refund: { orderId: "ord_5001", items: { "LAMP-01": 1 } } },
  ],
  [
    "That comes to $45.00.",
    { refund_order: { orderId: "ord_5001", cents: 4500, reason: "damaged" } },
  ],
  [
    "Now I'll tell the customer.",
    {
      reply_to_ticket: {
        id: 1,
        body: "Sorry about the lamp. We have refunded $45.00.",
      },
      resolve_ticket: { id: 1, summary: "Refunded one cracked lamp." },
    },
  ],
  ["I refunded $45.00 to Example Bakery and resolved ticket 1.", {}],
];

const pieces = (text: string) => text.match(/.{1,8}/gs) ?? [];

function* eventsOf(turns: Script, turn: number) {
  const [text, calls] = turns[turn]!;
  const blocks = [
    {
      start: { type: "text", text: "" },
      deltas: pieces(text).map((text) => ({ type: "text_delta", text })),
    },
    ...Object.entries(calls).map(([name, input]) => ({
      start: { type: "tool_use", id: `toolu_${turn}_${name}`, name, input: {} },
      deltas: pieces(JSON.stringify(input)).map((partial_json) => ({
        type: "input_json_delta",
        partial_json,
      })),
    })),
  ];
  const usage = { input_tokens: 0, output_tokens: 0 };
  const message = { type: "message", role: "assistant", content: [], usage };
  yield { type: "message_start", message };
  for (const [index, { start, deltas }] of blocks.entries()) {
    yield { type: "content_block_start", index, content_block: start };
    for (const delta of deltas)
      yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  const stop_reason = blocks.length > 1 ? "tool_use" : "end_turn";
  yield { type: "message_delta", delta: { stop_reason }, usage };
  yield { type: "message_stop" };
}

function reportsFailure({ content }: Anthropic.MessageParam): boolean {
  return (
    Array.isArray(content) &&
    content.some((block) => block.type === "tool_result" && block.is_error)
  );
}

/** @param pause Milliseconds between events, to make the streaming visible. */
export async function serveScript(pause: number, turns = SAMPLE_TURNS) {
  const server = createServer(async (request, response) => {
    const { messages } = (await json(request)) as Anthropic.MessageCreateParams;
    const turn = messages.filter(({ role }) => role === "assistant").length;
    // Going on after a failure would claim work that was not done.
    if (turn >= turns.length || messages.some(reportsFailure)) {
      response.writeHead(400).end("The conversation has left the script.");
      return;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of eventsOf(turns, turn)) {
      response.write(
        `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`,
      );
      await setTimeout(pause);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, close: () => server.close() };
}
