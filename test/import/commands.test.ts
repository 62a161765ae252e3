import { join } from "node:path";
import { check, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import { z } from "zod";
import { convertTools } from "../../src/import/catalog/convert.js";
import { PROVIDER_IDS } from "../../src/providers/index.js";
import { project } from "../support/project.js";
import { object, read } from "./support.js";

const Folder = z.object({
  name: z.string().min(1).describe("As shown."),
  owner: z.email().nullable(),
  size: z.int().positive().default(1),
  labels: z.record(z.string(), z.boolean()).optional(),
  get folders() {
    return z.array(Folder).max(5);
  },
});

test("import writes a zod schema as a tool, in the project's style", async () => {
  const tools = [
    {
      name: "fs.make",
      description: "Makes folders.",
      inputSchema: z.toJSONSchema(Folder, { io: "input" }),
    },
  ];
  const p = project({
    "tools.json": `\uFEFF// Saved by hand.\r\n${JSON.stringify({ tools })}`,
    ".prettierrc": { semi: false, useTabs: true },
  });
  const { status, stderr } = p.cli(
    "import",
    "tools.json",
    "--to",
    "src/deep/tools.ts",
  );
  expect([status, stderr]).toEqual([
    0,
    expect.stringContaining("this tool is now fs_make"),
  ]);
  const filepath = join(p.dir, "src/deep/tools.ts");
  expect(
    await check(p.read("src/deep/tools.ts"), {
      ...(await resolveConfig(filepath)),
      filepath,
    }),
  ).toBe(true);

  await p.generate();
  const { parseArguments, dispatch } = await p.load();
  const leaf = { name: "a", owner: null, folders: [] };
  for (const value of [
    leaf,
    { ...leaf, folders: [leaf], labels: { a: true } },
    { ...leaf, owner: "nobody" },
    { ...leaf, folders: [{ ...leaf, size: 0 }] },
  ])
    expect(parseArguments("fs_make", value).ok).toBe(
      Folder.safeParse(value).success,
    );
  const { error } = await dispatch({
    id: "1",
    name: "fs_make",
    arguments: leaf,
  });
  expect(error.cause.message).toBe("fs_make is not written yet.");
});

test.each([
  ['[{ "name": "a" }]', "src/mine.ts", /overwrites nothing/],
  [
    '[{ "name": "a" }]',
    "src/new.json",
    /not the name of a TypeScript source file/,
  ],
  [
    '[\n{ "name": "a" ]',
    "src/new.ts",
    /tools\.json:2:\d+ error: This is not valid JSON/,
  ],
  [
    '[{ "name": "a" },\n{ "parameters": {} }]',
    "src/new.ts",
    /tools\.json:2:1 error: .*no name/,
  ],
])("import of %j to %s fails and writes nothing", (json, to, cause) => {
  const p = project({ "tools.json": json, "src/mine.ts": "// mine" });
  expect(p.cli("import", "tools.json", "--to", to)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(cause),
  });
  expect([
    p.read("src/mine.ts"),
    p.exists("src/new.ts"),
    p.exists("src/new.json"),
  ]).toEqual(["// mine", false, false]);
});

const search = {
  name: "kb.search",
  title: "Search",
  description: "Searches.",
  inputSchema: object(
    {
      "page[size]": { type: "integer" },
      query: { type: "string", minLength: 2, not: { const: "*" } },
    },
    ["query"],
  ),
  outputSchema: object({ hits: { type: "number" } }),
  annotations: { readOnlyHint: true },
};

test("convert prints only the catalog, and reports the rest", () => {
  const p = project({ "tools.json": { tools: [search] } });
  const { status, stdout, stderr } = p.cli(
    "convert",
    "tools.json",
    "--to",
    "openai",
  );
  const [{ function: tool }] = JSON.parse(stdout);
  expect([status, tool.name, tool.strict]).toEqual([0, "kb_search", true]);
  expect(tool.parameters.properties.query.description).toMatch(
    /"not"[^]*at least 2 characters/,
  );
  for (const change of [
    "now kb_search",
    "null for absent",
    "minLength moved",
    "now strict",
    "the output schema, the title, and the read-only hint",
  ])
    expect(stderr).toContain(change);
});

test("convert keeps what the target can hold", () => {
  const { tools, changes } = convertTools(read([search]).tools, "mcp");
  expect(tools).toMatchObject([
    {
      name: "kb.search",
      title: "Search",
      outputSchema: search.outputSchema,
      annotations: search.annotations,
    },
  ]);
  expect(changes).toEqual([
    {
      name: "kb.search",
      changes: [expect.stringContaining("is renamed to page_size")],
    },
  ]);
});

test("a strict catalog stays strict where it can, and otherwise says so", () => {
  const parameters = object({ a: { type: ["string", "null"] } }, ["a"], {
    additionalProperties: false,
  });
  const { tools } = read([
    { type: "function", name: "t", parameters, strict: true },
  ]);
  expect(convertTools(tools, "anthropic")).toMatchObject({
    tools: [{ strict: true, input_schema: parameters }],
    changes: [],
  });
  expect(convertTools(tools, "gemini").changes[0].changes).toEqual([
    "it is no longer strict",
    expect.stringContaining("additionalProperties"),
  ]);
});

test.each(PROVIDER_IDS)(
  "what convert writes for %s converts to itself",
  (id) => {
    const once = convertTools(read([search]).tools, id).tools;
    expect(convertTools(read(once).tools, id).tools).toEqual(once);
  },
);
