import { expect, test } from "vitest";
import { fitNames } from "../../src/import/catalog/tool-names.js";
import { object, read } from "./support.js";

const schema = object({ city: { type: "string" } });
const head = { name: "weather", description: "Looks it up." };

test.each([
  [
    "OpenAI Chat",
    {
      model: "m",
      messages: [],
      tools: [{ type: "function", function: { ...head, parameters: schema } }],
    },
  ],
  [
    "OpenAI's older functions",
    { functions: [{ ...head, parameters: schema }] },
  ],
  [
    "OpenAI Responses",
    [{ type: "function", ...head, parameters: schema, strict: true }],
  ],
  ["Anthropic", [{ ...head, input_schema: schema }]],
  [
    "Gemini",
    {
      config: {
        tools: [
          { functionDeclarations: [{ ...head, parametersJsonSchema: schema }] },
        ],
      },
    },
  ],
  [
    "Gemini from Python",
    {
      tools: [
        {
          function_declarations: [
            { ...head, parameters: schema, response: null },
          ],
          google_search: null,
        },
      ],
    },
  ],
  [
    "Bedrock",
    {
      toolConfig: {
        tools: [{ toolSpec: { ...head, inputSchema: { json: schema } } }],
      },
    },
  ],
  [
    "an MCP response",
    {
      jsonrpc: "2.0",
      id: 1,
      result: { tools: [{ ...head, inputSchema: schema }] },
    },
  ],
  [
    "an AI SDK tool set",
    {
      weather: {
        description: head.description,
        inputSchema: { jsonSchema: schema },
      },
    },
  ],
  ["a single tool", { ...head, parameters: schema }],
])("%s", (_, catalog) => {
  expect(read(catalog)).toMatchObject({
    tools: [
      {
        ...head,
        arguments: {
          properties: [{ name: "city", shape: { kind: "string" } }],
        },
      },
    ],
    diagnostics: [],
  });
});

test("hints, titles, examples and namespaces become tags", () => {
  const tools = [
    {
      name: "a",
      annotations: {
        title: "Read it",
        readOnlyHint: true,
        idempotentHint: false,
      },
    },
    {
      name: "b",
      input_schema: schema,
      defer_loading: true,
      input_examples: [{ city: "Oslo" }],
    },
  ];
  expect(read([{ type: "namespace", name: "crm", tools }])).toMatchObject({
    tools: [
      { label: "Read it", readonly: true, groups: ["crm"] },
      { defer: true, examples: [{ value: { city: "Oslo" } }] },
    ],
    diagnostics: [],
  });
});

test("whatever is no function, or has no tag, is named", () => {
  const { tools, messages } = read([
    { type: "web_search_20250305", name: "web_search" },
    { cachePoint: { type: "default" } },
    {
      name: "a",
      input_schema: schema,
      cache_control: { type: "ephemeral" },
      input_examples: [{ town: "Oslo" }],
    },
  ]);
  expect(tools.map(({ name }) => name)).toEqual(["a"]);
  for (const word of [
    "web_search_20250305",
    "cachePoint",
    "cache_control",
    "example does not fit",
  ])
    expect(messages.join()).toContain(word);
});

test.each([
  [{ name: "a package", version: "1.0.0" }, /no function tools/],
  [[], /no function tools/],
  [["weather"], /not a tool definition/],
  [[{ parameters: schema }], /has no name/],
  [[{ name: "a", parameters: "{}" }], /not a JSON Schema/],
  [[{ name: "a", parameters: { type: "string" } }], /No object fits/],
])("%j is an error", (catalog, cause) => {
  expect(read(catalog).diagnostics).toMatchObject([
    { severity: "error", message: expect.stringMatching(cause) },
  ]);
});

test("names that must change never displace those that need not", () => {
  const names = [
    "a.b",
    "a_b",
    "a_b",
    "9 lives",
    "café",
    "天气",
    "x".repeat(70),
    "x".repeat(71),
  ];
  const { tools, diagnostics } = fitNames(
    read(names.map((name) => ({ name }))).tools,
  );
  expect(tools.map(({ name }) => name)).toEqual([
    "a_b_2",
    "a_b",
    "a_b_3",
    "_9_lives",
    "cafe",
    "tool",
    "x".repeat(64),
    `${"x".repeat(62)}_2`,
  ]);
  expect(diagnostics).toHaveLength(names.length - 1);
});

test("parameters beside function is an error that says where they belong", () => {
  const { diagnostics } = read([
    {
      type: "function",
      function: { name: "a" },
      parameters: { type: "object" },
    },
  ]);
  expect(diagnostics).toMatchObject([
    {
      severity: "error",
      message: expect.stringContaining('"parameters" stands beside "function"'),
      at: { line: 7 },
    },
  ]);
});

test.each([
  "tools:\n  - name: a\n",
  "# Our tools\r\n- name: a\r\n",
  "---\nname: a\n",
])("%j is named as YAML", (text) => {
  expect(() => read(text)).toThrow("This is YAML");
});
