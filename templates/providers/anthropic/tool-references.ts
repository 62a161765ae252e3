// A result loads a deferred tool by naming it in a `tool_reference` block.
import type { ToolLoader } from "../../runtime/conversation/adapter.js";
import { blocksOf, type Block, type Message } from "./reader.js";

interface Reference extends Block {
  tool_name?: string;
}

export const toolLoader: ToolLoader<Message> = {
  listsDeferred: true,
  load: (answers, found) =>
    answers.map((message) =>
      withResults(
        message,
        ({ tool_use_id: id = "", content }) =>
          found
            .get(id)
            ?.map((tool_name) => ({ type: "tool_reference", tool_name })) ??
          content,
      ),
    ),
};

/** A reference to a tool that the request lacks is refused, as after a narrower `only`. */
export function withoutStaleReferences(
  messages: Message[],
  isOffered: (name: string) => boolean,
): Message[] {
  const isStale = ({ type, tool_name = "" }: Reference) =>
    type === "tool_reference" && !isOffered(tool_name);
  return messages.map((message) =>
    withResults(message, ({ content }) => {
      const blocks = Array.isArray(content) ? (content as Reference[]) : [];
      if (!blocks.some(isStale)) return content;
      const kept = blocks.filter((block) => !isStale(block));
      return kept.length > 0 ? kept : "Those tools are no longer available.";
    }),
  );
}

/** The message with each result's content replaced, or itself if none changes. */
function withResults(
  message: Message,
  contentOf: (result: Block) => unknown,
): Message {
  const blocks = blocksOf(message.content);
  const changed = blocks.map((block) => {
    const content =
      block.type === "tool_result" ? contentOf(block) : block.content;
    return content === block.content ? block : { ...block, content };
  });
  return changed.some((block, i) => block !== blocks[i])
    ? { ...message, content: changed }
    : message;
}
