// The history as Bedrock's models take it. Only the request is changed.

import type { Block, Message } from "./reader.js";

/** Stands between results and what the user said next. */
const BRIDGE = "I have the results.";

/**
 * Roles must take turns, even where the model said nothing in between. Llama
 * and Mistral refuse any block beside a result, and Claude a document.
 */
export function alternating(messages: Message[]): Message[] {
  const sent: Message[] = [];
  for (const message of messages) {
    const { role } = message;
    for (const block of message.content) {
      let last = sent[sent.length - 1];
      const followsResults =
        role === "user" &&
        last?.role === role &&
        last.content[0]?.toolResult &&
        !block.toolResult &&
        !block.cachePoint;
      if (followsResults)
        sent.push((last = { role: "assistant", content: [{ text: BRIDGE }] }));
      if (last?.role === role) last.content.push(block);
      else sent.push({ ...message, content: [block] });
    }
  }
  return sent;
}

/** Says in words that a call failed, for a model that may refuse `status`. */
export function withoutStatus(message: Message): Message {
  const inWords = (block: Block): Block => {
    if (!block.toolResult?.status) return block;
    const { status, ...result } = block.toolResult;
    if (status !== "error") return { toolResult: result };
    const [first, ...rest] = (result.content ?? []) as Block[];
    const content = first?.text
      ? [{ text: `Error: ${first.text}` }, ...rest]
      : [{ text: "Error:" }, ...(result.content ?? [])];
    return { toolResult: { ...result, content } };
  };
  return { ...message, content: message.content.map(inWords) };
}

/** Claude refuses citations beside a format for its output. */
export function withoutCitations(message: Message): Message {
  const uncited = (block: Block): Block => {
    const { toolResult, searchResult } = block as Block & {
      searchResult?: object;
    };
    if (searchResult)
      return {
        searchResult: { ...searchResult, citations: undefined },
      } as Block;
    if (!toolResult?.content) return block;
    const content = (toolResult.content as Block[]).map(uncited);
    return { toolResult: { ...toolResult, content } };
  };
  return { ...message, content: message.content.map(uncited) };
}
