import fc from "fast-check";
import { format } from "prettier";
import { expect, test } from "vitest";
import { diffTools } from "../../src/diff/tools.js";
import { asGenerated } from "../../src/import/catalog/as-functions.js";
import { writeSource } from "../../src/import/scaffold/source.js";
import { OUT, project } from "../support/project.js";
import {
  anySchema,
  anyValue,
  object,
  read,
  recursiveTool,
  toolTaking,
  validator,
} from "./support.js";

const STRICTEST = {
  exactOptionalPropertyTypes: true,
  noUncheckedIndexedAccess: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  erasableSyntaxOnly: true,
};

/** Imports a catalog and generates from what was written. */
async function roundTrip(catalog, files = {}) {
  const saved = read(catalog);
  const before = saved.tools;
  const source = await writeSource(before);
  const text = await format(source.text, { parser: "typescript" });
  const p = project({ "src/tools.ts": text, ...files }, STRICTEST);
  await p.generate("mcp");
  expect(p.compile()).toBe("");
  const json = p.read(`${OUT}/catalog.json`);
  return {
    text,
    before,
    after: read(json).tools,
    changes: diffTools(asGenerated(saved).tools, read(json).tools),
    generated: JSON.parse(json).tools,
    ...(await p.load("mcp")),
  };
}

const string = { type: "string" };

test("random schemas take and refuse the same values after import", async () => {
  const tools = fc
    .sample(anySchema, { seed: 3, numRuns: 120 })
    .map((schema, index) => ({ ...recursiveTool(schema), name: `t${index}` }))
    .filter((tool) => read([tool]).messages.length === 0);
  const values = fc.sample(anyValue, { seed: 4, numRuns: 150 });
  const { before, after, parseArguments } = await roundTrip(tools);
  expect(diffTools(before, after).filter(({ breaking }) => breaking)).toEqual(
    [],
  );
  expect(diffTools(after, before).filter(({ breaking }) => breaking)).toEqual(
    [],
  );
  for (const { name, inputSchema } of tools) {
    const isValid = validator(inputSchema);
    const refused = values.filter(
      (v) => isValid({ v }) && !parseArguments(name, { v }).ok,
    );
    expect({ inputSchema, refused }).toEqual({ inputSchema, refused: [] });
  }
});

test("text stays text", async () => {
  const texts = [
    "Ends */ export const stolen = 1; /* here",
    "@hidden",
    "Mails ops@example.com, installs @acme/cli. @minimum 3\n@tool other\n@param x y",
    "* starred\n * and indented\n\nafter a gap",
    "*starred",
    "See {@link https://example.com} and C:\\@dir.",
    "```json\n@default 1\n```",
    '`${x}` $& $1 "quoted" 0',
    "0",
  ];
  const patterns = ["a*/b", " @minLength 1 ", "^\\\\@\n$", "/^a$/", "`"];
  const catalog = texts.map((description, index) => ({
    name: `t${index}`,
    description,
    title: description.replace(/[{}\n]/g, ""),
    inputSchema: object({
      v: { ...string, description, default: description },
      list: { type: "array", items: { ...string, description } },
      literal: { const: description },
    }),
  }));
  const withPatterns = patterns.map((pattern, index) => ({
    ...toolTaking({ ...string, pattern }),
    name: `p${index}`,
  }));
  const { before, after, generated, parseArguments } = await roundTrip([
    ...catalog,
    ...withPatterns,
    { name: "fence", description: "```\nopen" },
  ]);
  expect(
    diffTools(before.slice(0, texts.length), after.slice(0, texts.length)),
  ).toEqual([]);
  expect(generated.at(-1).name).toBe("fence");
  const matches = ["aa/b", " @minLength 1 ", "\\@\n", "/a/", "`"];
  const verdicts = (values) =>
    values.map((v, index) => parseArguments(`p${index}`, { v }).ok);
  expect(verdicts(matches)).toEqual(
    matches.map((v, index) => new RegExp(patterns[index], "u").test(v)),
  );
  expect(verdicts(["b", "@minLength 1", "@\n", "a", "a"])).not.toContain(true);
});

test("any name and any key compiles and arrives", async () => {
  const names = [
    "delete",
    "then",
    "Error",
    "_",
    "a.b",
    "a-b",
    "aB",
    "2fa",
    "__proto__",
    "constructor",
    "Promise",
  ];
  const keys = [
    "__proto__",
    "constructor",
    "length",
    "$ref",
    "id",
    "context",
    "[k: string]",
    "a b",
    "",
    "年",
  ];
  const $defs = {
    Date: object({ day: string }),
    "": object({ a: string }),
    Record: { type: "object" },
  };
  const properties = Object.fromEntries([
    ...keys.map((key) => [key, string]),
    ...Object.keys($defs).map((name) => [
      `of${name}`,
      { $ref: `#/$defs/${name}` },
    ]),
  ]);
  const { generated, parseArguments } = await roundTrip(
    names.map((name) => ({
      name,
      inputSchema: object(properties, keys, { $defs }),
    })),
  );
  expect(generated.map(({ name }) => name)).toEqual(
    names.map((name) => name.replace(".", "_").replace(/^2/, "_2")),
  );
  const args = Object.fromEntries([
    ...keys.map((key) => [key, "x"]),
    ["ofDate", { day: "x" }],
  ]);
  expect(
    JSON.stringify(parseArguments("delete", JSON.stringify(args)).value),
  ).toBe(JSON.stringify(args));
});

test("the file reads as if written by hand", async () => {
  const $defs = {
    Address: {
      title: "Address",
      ...object({ city: { title: "City", ...string } }),
    },
    Rule: {
      description: "Which orders.",
      anyOf: [
        object({ sku: string }),
        object({ all: { type: "array", items: { $ref: "#/$defs/Rule" } } }),
      ].map((branch) => ({ ...branch, additionalProperties: false })),
    },
  };
  const order = object(
    {
      to: { $ref: "#/$defs/Address", description: "Where to." },
      note: {
        anyOf: [{ ...string, maxLength: 80 }, { type: "null" }],
        default: null,
        title: "Note",
      },
      skus: {
        type: "array",
        items: { ...string, pattern: "^[A-Z]+$" },
        minItems: 1,
        maxItems: 15,
      },
      count: { type: "integer", minimum: 1, maximum: Number.MAX_SAFE_INTEGER },
      speed: {
        oneOf: [{ const: "slow", description: "A week." }, { const: "fast" }],
      },
      size: {
        prefixItems: [{ type: "number" }, string],
        minItems: 1,
        items: false,
      },
      rule: { $ref: "#/$defs/Rule" },
      notes: {
        type: "object",
        propertyNames: { maxLength: 9 },
        additionalProperties: string,
      },
      nothing: { type: "object", additionalProperties: false },
    },
    ["to", "skus"],
    { $defs },
  );
  const { before, after, text } = await roundTrip([
    {
      name: "create_order",
      description: "Orders.",
      inputSchema: order,
      outputSchema: object({ id: string }),
      annotations: { idempotentHint: true },
    },
    {
      name: "check",
      inputSchema: object(
        { to: { $ref: "#/$defs/Address" }, rule: { $ref: "#/$defs/Rule" } },
        [],
        { $defs, additionalProperties: { type: "number" } },
      ),
    },
  ]);
  expect(diffTools(before, after)).toEqual([]);
  await expect(text).toMatchFileSnapshot("fixtures/orders.txt");
});

test("what a catalog says reaches the generated one, and diff then sees no change", async () => {
  const integer = { type: "integer", minimum: 1 };
  const phone = {
    anyOf: [{ ...string, description: "With its prefix." }, { type: "null" }],
  };
  const labels = object({ owner: string }, ["owner"], {
    additionalProperties: { type: "number" },
  });
  const { changes, mcp, parseArguments } = await roundTrip(
    [
      {
        name: "contact",
        inputSchema: object(
          { email: string, phone, street: string, "zip code": string },
          [],
          {
            description: "One way to reach them.",
            maxProperties: 3,
            anyOf: [
              { required: ["email"] },
              { required: ["phone"] },
              { required: ["street", "zip code"] },
            ],
          },
        ),
        outputSchema: object({
          count: integer,
          detail: {},
          at: { ...string, format: "date-time" },
        }),
      },
      { name: "tag", inputSchema: object({ labels }), outputSchema: labels },
      {
        name: "v2.ping",
        title: "Pings {it}",
        inputSchema: { description: "Takes nothing." },
      },
    ],
    {
      "src/use.ts": `import { tag, type TagResult } from "./tools.js";
        export const result: TagResult = { owner: "a", size: 1 };
        await tag({ labels: result });`,
    },
  );
  expect(changes).toEqual([]);
  expect(mcp.tools[0].description).toBe(
    "Give at least one of: email; phone; street with zip code.",
  );
  expect(mcp.tools[0].inputSchema.description).toBe(
    'One way to reach them.\nSchema rule: {"maxProperties":3}',
  );
  expect(mcp.tools[0].inputSchema).not.toHaveProperty("anyOf");

  const takes = (name, calls) =>
    calls.map((args) => parseArguments(name, args).ok);
  expect(
    takes("tag", [
      { labels: { owner: "a", size: 1 } },
      { labels: { owner: "a", size: "big" } },
    ]),
  ).toEqual([true, false]);
  const enough = [
    { email: "a" },
    { phone: null },
    { email: "a", phone: "1" },
    { street: "a", "zip code": "1" },
  ];
  expect(takes("contact", enough)).not.toContain(false);
  expect(
    takes("contact", [{}, { email: null }, { street: "a" }]),
  ).not.toContain(true);
  expect(parseArguments("contact", "{}").error.message).toContain(
    "must have at least one of: email; phone; street with zip code",
  );
});
