import { describe, expect, test } from "vitest";
import { tool } from "../support/tool-source.js";
import { project } from "../support/project.js";
import { validator } from "../support/schemas.js";

async function catalogOf(provider, source, strict?) {
  const config = {
    providers: [provider],
    ...(strict !== undefined && { strict: { [provider]: strict } }),
  };
  const { catalogs, diagnostics } = await project({
    "src/tools.ts": source,
    "toolwright.config.json": config,
  }).inspect({}, { withoutFiles: true });
  return { ...catalogs.get(provider), diagnostics };
}

const takes = (type, name = "t", ...tags) =>
  tool(`export function ${name}(a: ${type}): void {}`, ...tags);
const times = (count, make, joint = "") =>
  Array.from({ length: count }, (_, i) => make(i)).join(joint);

describe("OpenAI", () => {
  test("moves what strict mode refuses into the description", async () => {
    const { tools } = await catalogOf(
      "openai",
      takes(
        "{ /** Home. @format uri @maxLength 9 */ url: string; /** @default 3 @minimum 1 */ n?: number }",
      ),
    );
    expect(tools[0].function.parameters.properties).toEqual({
      url: {
        type: "string",
        description:
          "Home.\nMust be at most 9 characters long, and in the uri format.",
      },
      n: { type: ["number", "null"], minimum: 1, description: "Default: 3" },
    });
  });

  test.each([
    [`{ ${times(5001, (i) => `p${i}: 1;`)} }`, /5001 properties/],
    [`{ v: ${times(1001, String, "|")} }`, /1001 enum values/],
    [
      `{ v: ${times(251, (i) => `"${"x".repeat(60)}${i}"`, "|")} }`,
      /over 250 values/,
    ],
    [`{ ${times(130, (i) => `${"k".repeat(1000)}${i}: 1;`)} }`, /120,000/],
    [`${"{ a: ".repeat(11)}1${" }".repeat(11)}`, /11 levels/],
    ["{ v: { deep: unknown[] } }", /`v\.deep\[\]` takes any JSON/],
  ])(
    "gives up strictness for one tool only, and says why (%#)",
    async (type, reason) => {
      const { entries } = await catalogOf(
        "openai",
        takes(type) + takes("{ n: 1 }", "small"),
      );
      expect(entries.map(({ strict }) => strict)).toEqual([false, true]);
      expect(entries[0].whyNotStrict).toMatch(reason);
    },
  );

  test("warns at the first tool too many", async () => {
    const { diagnostics } = await catalogOf(
      "openai",
      times(129, (i) => takes("{ n: 1 }", `t${i}`)),
    );
    expect(diagnostics).toMatchObject([
      {
        severity: "warning",
        message: expect.stringMatching(/128.*129/),
        at: { line: 129 * 4 },
      },
    ]);
  });

  test("strictness can be switched off", async () => {
    const { tools } = await catalogOf("openai", takes("{ n?: number }"), false);
    expect(tools[0].function).toMatchObject({
      strict: false,
      parameters: { properties: { n: { type: "number" } } },
    });
  });
});

describe("Anthropic", () => {
  test("gives strictness to as many tools as its budget allows", async () => {
    const greedy = takes(`{ ${times(20, (i) => `p${i}?: 1;`)} }`, "greedy");
    const { entries } = await catalogOf(
      "anthropic",
      greedy + times(21, (i) => takes("{ n?: 1 }", `t${i}`)),
      true,
    );
    expect(
      entries.filter(({ strict }) => !strict).map(({ name }) => name),
    ).toEqual(["greedy", "t20"]);
  });

  test("closes objects, keeps optional keys and refuses recursion", async () => {
    const source = `interface Tree { kids: Tree[] }\n${takes("{ /** @maximum 3 */ n?: number }")}${takes("Tree", "tree")}`;
    const { tools, entries } = await catalogOf("anthropic", source, true);
    expect(tools[0].input_schema).toEqual({
      type: "object",
      properties: { n: { type: "number", description: "Must be at most 3." } },
      additionalProperties: false,
    });
    expect(entries[1].whyNotStrict).toMatch(/recursive/);
  });
});

describe("Gemini", () => {
  const schemaOf = async (source) =>
    (await catalogOf("gemini", source)).tools[0].functionDeclarations[0]
      .parametersJsonSchema;

  test("renames keys apart, and writes no const", async () => {
    const schema = await schemaOf(
      takes(`{ "a-b": "x"; a_b: true; "año": 1; "9": 1 }`),
    );
    expect(schema.required).toEqual(["a_b2", "a_b", "ano", "_9"]);
    expect(JSON.stringify(schema)).not.toContain("const");
  });

  test("recurses only through optional properties", async () => {
    const schema = await schemaOf(
      `interface Tree { name: string; kids: Tree[] }\ntype List = List[];\n${takes("{ tree: Tree; list: List }")}`,
    );
    expect(schema.required).toEqual(["tree", "list"]);
    expect(schema.$defs.Tree.required).toEqual(["name"]);
    expect(schema.properties.list).toEqual({ type: "array", items: {} });
  });
});

test.each(["openai", "anthropic"])(
  "an example fits the %s schema beside it",
  async (provider) => {
    const type = `{ "a b"?: string; phone?: string | null; fax?: string | null; tags: Record<string, [string, number?]> | string }`;
    const [tool] = (
      await catalogOf(
        provider,
        takes(
          type,
          "t",
          '@example {"a b": "x", "phone": null, "tags": {"k": ["v"]}}',
        ),
      )
    ).tools;
    const example =
      tool.input_examples?.[0] ??
      JSON.parse(tool.function.description.split("Example: ")[1]);
    expect(
      validator({
        ...(tool.input_schema ?? tool.function.parameters),
        additionalProperties: false,
      })(example),
    ).toBe(true);
  },
);

test("types that double at every level give a schema that grows by a step", async () => {
  const levels = times(
    30,
    (i) => `interface L${i + 1} { left: L${i}; right: L${i} }\n`,
  );
  const { tools } = await catalogOf(
    "anthropic",
    `interface L0 { n: number }\n${levels}${takes("L30")}`,
  );
  expect(JSON.stringify(tools).length).toBeLessThan(6000);
});
