// SEARCH_SET may name a JSON file of `{ tools, queries: [text, names] }`. Its
// tools are then the catalog, and recall and tokens are reported too.
import { readFileSync } from "node:fs";
import MiniSearch from "minisearch";
import { BIN, OUT, Project, range } from "./projects.js";
import { tokenRows } from "./search-tokens.js";
import { duration, elapsed, median, race, type Row } from "./timing.js";

interface Tool {
  name: string;
  description: string;
  parameters: {
    type: string;
    properties?: Record<string, { type: string; description?: string }>;
  };
}

interface SearchSet {
  tools: Tool[];
  queries: [text: string, names: string[]][];
}

const SIZE = 4000;

/** Made-up words, of which a few are common and most are rare, as in prose. */
function madeUpSet(): SearchSet {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const syllables = [..."bdfgklmnprstvz"].flatMap((c) =>
    [..."aeiou"].map((v) => c + v),
  );
  const vocabulary = range(8000).map(() =>
    range(2 + Math.floor(random() * 3))
      .map(() => syllables[Math.floor(random() * syllables.length)])
      .join(""),
  );
  const words = (count: number) =>
    range(count).map(
      () => vocabulary[Math.floor(vocabulary.length ** random()) - 1]!,
    );
  const tools = range(SIZE).map((i) => ({
    name: `${words(3).join("_")}_${i}`,
    description: words(15).join(" "),
    parameters: {
      type: "object",
      properties: Object.fromEntries(
        words(3).map((name) => [
          name,
          { type: "string", description: words(8).join(" ") },
        ]),
      ),
    },
  }));
  return { tools, queries: range(300).map(() => [words(10).join(" "), []]) };
}

function generated(tools: Tool[]): Project {
  const project = new Project({ "tools.json": JSON.stringify(tools) });
  project.node(BIN, "import", "tools.json", "--to", "src/tools.ts");
  project.node(BIN, "--providers", "anthropic");
  project.write(
    "first.ts",
    `import { searchTools } from "./${OUT}/index.js";
    const start = performance.now();
    searchTools("refund an order");
    console.log(performance.now() - start);`,
  );
  return project;
}

function miniSearch(tools: Tool[]): (query: string) => string[] {
  const index = new MiniSearch({
    idField: "name",
    fields: ["words", "description", "parameters"],
  });
  index.addAll(
    tools.map(({ name, description, parameters }) => ({
      name,
      words: name.replace(/([a-z])([A-Z])/g, "$1 $2"),
      description,
      parameters: Object.entries(parameters.properties ?? {})
        .map(([key, value]) => `${key} ${value.description ?? ""}`)
        .join(" "),
    })),
  );
  return (query) =>
    index
      .search(query)
      .slice(0, 5)
      .map(({ id }) => id as string);
}

function recall(
  { queries }: SearchSet,
  search: (query: string) => string[],
): number {
  const shares = queries.map(
    ([text, names]) =>
      search(text).filter((name) => names.includes(name)).length / names.length,
  );
  return (100 * shares.reduce((sum, share) => sum + share)) / shares.length;
}

export async function* searchRows(): AsyncGenerator<Row> {
  const file = process.env.SEARCH_SET;
  const set: SearchSet = file
    ? JSON.parse(readFileSync(file, "utf8"))
    : madeUpSet();
  if (file) {
    const own = generated(set.tools);
    const { searchTools } = await own.load(`${OUT}/index.ts`);
    const [ours, peer] = [
      recall(set, searchTools),
      recall(set, miniSearch(set.tools)),
    ];
    yield {
      work: `Recall at 5, ${set.tools.length} tools (MiniSearch)`,
      ours: ours.toFixed(1),
      peer: peer.toFixed(1),
      ratio: ours / peer,
    };
    // Chat Completions takes no more without search.
    if (set.tools.length <= 128) yield* tokenRows(own, set.queries);
  }

  const tools = range(SIZE).map((i) => {
    const tool = set.tools[i % set.tools.length]!;
    return { ...tool, name: `${tool.name.slice(0, 56)}_${i}` };
  });
  const project = generated(tools);
  const first = await project.bundle("first.ts");
  const ours = median(range(5).map(() => Number(project.node(first))));
  const peer = await elapsed(() => miniSearch(tools)("refund an order"));
  yield {
    work: "First search, 4,000 tools (MiniSearch)",
    ours: duration(ours),
    peer: duration(peer),
    ratio: peer / ours,
    target: 2,
  };

  const { searchTools } = await project.load(`${OUT}/index.ts`);
  const theirs = miniSearch(tools);
  const queries = set.queries.slice(0, 300).map(([text]) => text);
  yield race("A search, 4,000 tools (MiniSearch)", {
    ours: () => queries.map((query) => searchTools(query)),
    peer: () => queries.map(theirs),
    count: queries.length,
    rounds: 3,
    target: 2,
  });
}
