import type { Block, Message } from "./reader.js";

/**
 * Citations must be on for all of a request's documents or for none, and off
 * beside an output format. The first document decides for the later ones, so
 * a message that was sent stays as it is, which signed thinking depends on.
 */
export function alignCitations(messages: Message[], hasFormat: boolean): void {
  let wanted = hasFormat ? false : undefined;

  function aligned(block: Block, inResult: boolean): Block {
    const { type, content } = block;
    if (type === "document") {
      const { enabled } = (block.citations ?? {}) as { enabled?: boolean };
      wanted ??= enabled === true;
      // What the caller has said of a document of their own stands.
      const stands = !inResult && enabled !== undefined;
      return stands || wanted === (enabled === true)
        ? block
        : { ...block, citations: { enabled: wanted } };
    }
    if (!Array.isArray(content)) return block;
    const inner = (content as Block[]).map((item) =>
      aligned(item, type === "tool_result"),
    );
    const isSame = inner.every((item, at) => item === content[at]);
    return isSame ? block : { ...block, content: inner };
  }

  messages.forEach((message, at) => {
    messages[at] = aligned(message, false) as Message;
  });
}
