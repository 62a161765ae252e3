// Ends a run with a typed answer. The model is a script; the tools and the database are real.
import Anthropic from "@anthropic-ai/sdk";
import { serveScript } from "./chat/script.js";
import context, { postgres } from "./context.js";
import { updateTicket } from "./desk/tickets.js";
import { dollars, type TicketId } from "./desk/values.js";
import { run } from "./generated/tools/anthropic.js";

const id = 1 as TicketId;
const draft = {
  priority: "high",
  tags: ["damaged", "refund"],
  next: { action: "refund", orderId: "ord_5001", cents: 4500 },
};
const script = await serveScript(0, [
  ["I'll read the ticket first.", { get_ticket: { id } }],
  // This one does not fit, so `run` says why and asks again.
  [JSON.stringify({ ...draft, next: { action: "refund" } }), {}],
  [JSON.stringify(draft), {}],
]);

const { answer, stop } = await run({
  client: new Anthropic({
    baseURL: script.url,
    apiKey: "none",
    authToken: null,
  }),
  request: {
    model: "script",
    max_tokens: 1024,
    messages: [{ role: "user", content: `Triage ticket ${id}.` }],
  },
  stream: true,
  context,
  only: ["get_ticket", "get_order", "search_articles"],
  answer: "Triage",
});
script.close();
if (!answer) throw new Error(`The run stopped without an answer: ${stop}.`);

const { priority, tags, next } = answer;
await updateTicket(context.db, id, { priority });
console.log(`Ticket ${id}: priority ${priority}, tags ${tags.join(", ")}.`);
if (next.action === "refund")
  console.log(`Next: refund ${dollars(next.cents)} on ${next.orderId}.`);
else if (next.action === "ask") console.log(`Next: ask "${next.question}"`);

await postgres.close();
