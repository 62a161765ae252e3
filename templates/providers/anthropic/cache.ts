import { cacheMarks } from "../../runtime/conversation/cache-marks.js";
import type { CacheTtl } from "../../runtime/conversation/selection.js";
import { blocksOf, type Block, type Message } from "./reader.js";

export interface Cacheable extends Pick<Block, "cache_control"> {
  messages?: Message[];
  system?: string | Block[];
}

/** The tools, and the other fields that get a mark. The history is not changed. */
export function withCache(
  wanted: CacheTtl | undefined,
  request: Cacheable,
  tools: Block[] | undefined,
): Cacheable & { tools: Block[] | undefined } {
  if (!wanted) return { tools };
  const system = blocksOf(request.system || []);
  const earlier = [...(request.messages ?? [])];
  const last = earlier.pop();
  const ending = blocksOf(last?.content);
  const marks = cacheMarks(wanted, {
    tools: tools && marksIn(tools),
    system: system.length > 0 ? marksIn(system) : undefined,
    earlierMessages: marksIn(earlier),
    // A mark on the request itself stands for one on its last block.
    lastMessage: last && marksIn([last, request]),
  });
  return {
    tools: tools && marked(tools, marks.tools),
    ...(marks.system && { system: marked(system, marks.system) }),
    ...(marks.lastMessage &&
      last?.role === "user" &&
      !blocksOf(earlier[earlier.length - 1]?.content).some(isCalledByCode) && {
        messages: [
          ...earlier,
          { ...last, content: marked(ending, marks.lastMessage) },
        ],
      }),
  };
}

/** Its result goes to the model's code, and is no part of the prompt. */
function isCalledByCode({ caller }: Block): boolean {
  return !!caller && caller.type !== "direct";
}

function marksIn(blocks: Block[]): CacheTtl[] {
  return blocks.flatMap(({ cache_control: mark, content }) => [
    ...(Array.isArray(content) ? marksIn(content as Block[]) : []),
    ...(mark ? [mark.ttl ?? "5m"] : []),
  ]);
}

function marked(blocks: Block[], ttl: CacheTtl | undefined): Block[] {
  const last = blocks.map((block) => !block.defer_loading).lastIndexOf(true);
  return blocks.map((block, at) =>
    ttl && at === last
      ? { ...block, cache_control: { type: "ephemeral", ttl } }
      : block,
  );
}
