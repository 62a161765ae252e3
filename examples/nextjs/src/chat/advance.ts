import "server-only";
import type { Serialised } from "@/generated/tools";
import { run } from "@/generated/tools/openai";
import type { User } from "@/session";
import { client, model } from "./model";
import {
  withEntry,
  type ChatRequest,
  type Entry,
  type Update,
} from "./protocol";
import type { Chat } from "./store";

const toJson = <T>(value: T): Serialised<T> =>
  JSON.parse(JSON.stringify(value));

/** Carries the chat on until the model answers or a call has to wait. */
export async function advance(
  user: User,
  chat: Chat,
  request: ChatRequest,
  send: (update: Update) => void,
) {
  const show = (entry: Entry) => {
    chat.entries = withEntry(chat.entries, entry);
    send({ entry });
  };
  const replyId = crypto.randomUUID();
  const labels = new Map(chat.pending.map(({ id, label }) => [id, label]));

  if ("text" in request) {
    if (chat.messages.length === 0)
      chat.messages.push({
        role: "system",
        content: "You book meeting rooms.",
      });
    chat.messages.push({ role: "user", content: request.text });
    show({ id: crypto.randomUUID(), kind: "user", text: request.text });
  }

  try {
    const { stop, messages, pending, answer } = await run({
      client,
      request: { model, messages: chat.messages },
      context: { user },
      answer: "Reply",
      stream: true,
      ...("approvals" in request && request),
      onEvent(event) {
        if (event.type === "call_run") {
          labels.set(event.id, event.label);
          show({
            id: event.id,
            kind: "step",
            state: "running",
            text: event.label,
          });
        } else if (event.type === "progress") {
          const text = `${labels.get(event.id)}: floor ${event.value.floor} of ${event.value.floors}`;
          show({ id: event.id, kind: "step", state: "running", text });
        } else if (event.type === "result") {
          const state = event.result.ok ? "done" : "failed";
          show({
            id: event.id,
            kind: "step",
            state,
            text: labels.get(event.id) ?? event.name,
          });
        } else if (event.type === "answer_delta") {
          show({
            id: replyId,
            kind: "reply",
            text: event.partial.message ?? "",
          });
        }
      },
    });
    chat.messages = messages;
    chat.pending = toJson(pending);
    if (answer)
      show({
        id: replyId,
        kind: "reply",
        text: answer.message,
        booking: toJson(answer).booking,
      });
    else if (pending.length === 0)
      show({
        id: replyId,
        kind: "error",
        text: `The model gave no answer (${stop}).`,
      });
  } catch (error) {
    console.error(error);
    // The error has the history so far. Keeping it means that no call runs twice.
    if (error instanceof Error && "messages" in error)
      chat.messages = error.messages as Chat["messages"];
    chat.pending = [];
    show({
      id: replyId,
      kind: "error",
      text: "The model could not be reached.",
    });
  }
}
