import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BIN, booking, OUT, Project, range, toolFiles } from "./projects.js";
import { piecesOf, preview, STREAMS } from "./streams.js";
import { elapsed, median, type Step } from "./timing.js";

/** Milliseconds at the usual size, and at ten times that. */
export interface Growth {
  work: string;
  times: [number, number];
}

async function growth(
  work: string,
  stepAt: (factor: 1 | 10) => Step,
): Promise<Growth> {
  const timeAt = async (factor: 1 | 10): Promise<number> => {
    const step = stepAt(factor);
    const times: number[] = [];
    for (const _ of range(4)) times.push(await elapsed(step));
    return median(times.slice(1));
  };
  return { work, times: [await timeAt(1), await timeAt(10)] };
}

async function listOverMcp({ dir }: Project): Promise<void> {
  const client = new Client({ name: "bench", version: "1" });
  const env = process.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [BIN, "mcp"],
      cwd: dir,
      env,
      stderr: "ignore",
    }),
  );
  await client.listTools();
  await client.close();
}

async function* commandRows(): AsyncGenerator<Growth> {
  const projects = {
    1: new Project(toolFiles(40)),
    10: new Project(toolFiles(400)),
  };
  for (const project of Object.values(projects)) {
    project.node(BIN);
    project.write("openai.json", project.node(BIN, "catalog", "openai"));
  }
  const commands = [
    ["import", "openai.json", "--to", "imported.ts"],
    ["convert", "openai.json", "--to", "gemini"],
    ["diff", `${OUT}/catalog.json`],
    ["list"],
    ["call", "change2", '{"id":"1"}'],
  ];
  for (const args of commands)
    yield growth(`\`${args[0]}\`, 40 tools`, (factor) => () => {
      projects[factor].remove("imported.ts");
      projects[factor].node(BIN, ...args);
    });
  yield growth(
    "`mcp` from start to the tool list, 40 tools",
    (factor) => () => listOverMcp(projects[factor]),
  );
}

async function* runtimeRows(): AsyncGenerator<Growth> {
  const ids = Object.keys(STREAMS);
  const entry = [
    `export * from "./${OUT}/index.js";`,
    ...ids.map((id) => `export * as "${id}" from "./${OUT}/${id}.js";`),
  ];
  const project = new Project({
    ...toolFiles(10),
    "entry.ts": entry.join("\n"),
  });
  project.node(BIN, "--providers", ids.join());
  const out = await project.load("entry.ts");

  const shapes: Record<string, (factor: number) => object> = {
    "one string": (factor) => ({
      ...booking(0),
      guest: "a line\n".repeat(factor * 125_000),
    }),
    rows: (factor) => booking(factor * 19_000),
  };
  const parse = (text: string): void => {
    if (!out.parseArguments("book0", text, { maxValues: 2e7 }).ok)
      throw new Error("the arguments were refused");
  };
  const paths: [string, string, (text: string) => unknown][] = [
    ["bare `JSON.parse`", "}", JSON.parse],
    ["valid", "}", parse],
    ["repaired", ",}", parse],
  ];
  for (const [shape, valueAt] of Object.entries(shapes))
    for (const [path, ending, read] of paths)
      yield growth(`1 MB of arguments, ${shape}, ${path}`, (factor) => {
        const text = JSON.stringify(valueAt(factor)).slice(0, -1) + ending;
        return () => read(text);
      });
  for (const [id, eventsOf] of Object.entries(STREAMS))
    yield growth(`\`${id}\` previews, 250 KB in 16-byte pieces`, (factor) => {
      const events = eventsOf("book0", piecesOf(booking(factor * 5000)));
      return () => preview(out[id], events, factor * 5000);
    });
}

export async function* growthRows(): AsyncGenerator<Growth> {
  yield* commandRows();
  yield* runtimeRows();
}
