import { countTokens } from "gpt-tokenizer";
import { scriptedClient } from "../src/testing/index.js";
import { BIN, OUT, type Project } from "./projects.js";
import type { Row } from "./timing.js";

/** The tokens of all requests for a task of two tools, each of which takes a search. */
export async function* tokenRows(
  project: Project,
  queries: [text: string, names: string[]][],
): AsyncGenerator<Row> {
  project.node(BIN, "--providers", "openai");
  const { run, tools } = await project.load(`${OUT}/openai.ts`);
  const steps = queries.slice(0, 2).map(([query, [name]]) => ({
    search: { calls: [{ name: "search_tools", arguments: { query } }] },
    use: { calls: [{ name: name!, arguments: {} }] },
  }));
  const done = { text: "Both are done." };

  const tokens = async (
    turns: Parameters<typeof scriptedClient>[1],
    search?: "all",
  ): Promise<number> => {
    const client = scriptedClient("openai", turns);
    const content = `${queries[0]![0]}. Then: ${queries[1]![0]}.`;
    const request = { model: "m", messages: [{ role: "user", content }] };
    await run({ client, request, search });
    return countTokens(JSON.stringify(client.requests));
  };
  const ours = await tokens(
    [...steps.flatMap(({ search, use }) => [search, use]), done],
    "all",
  );
  for (const [turns, uses] of [
    ["five", steps.flatMap(({ use }) => [use, use])],
    ["three", steps.map(({ use }) => use)],
  ] as const) {
    const peer = await tokens([...uses, done]);
    yield {
      work: `Tokens of five turns with search, against ${turns} with all ${tools.length} tools`,
      ours: String(ours),
      peer: String(peer),
      ratio: peer / ours,
    };
  }
}
