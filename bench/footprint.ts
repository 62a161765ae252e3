import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { countTokens } from "gpt-tokenizer";
import { z } from "zod";
import { BIN, Project, ROOT } from "./projects.js";
import { duration, median, type Row } from "./timing.js";

type Schema = Record<string, any>;
interface NeutralTool {
  name: string;
  description: string;
  inputSchema: Schema;
}

const DESK = join(ROOT, "examples/support-desk");

/** The zod code that a person would write for one of the desk's schemas. */
function zodCode(schema: Schema): string {
  const { type, anyOf, $ref, properties, required = [], description } = schema;
  const text = JSON.stringify;
  let code: string;
  if ($ref) code = `z.lazy(() => ${$ref.split("/").at(-1)})`;
  else if (anyOf) code = `z.union([${anyOf.map(zodCode)}])`;
  else if ("const" in schema || schema.enum)
    code = `z.literal(${text(schema.enum ?? schema.const)})`;
  else if (Array.isArray(type))
    code = `z.union([${type.map((each) => zodCode(each === "null" ? { type: each } : { ...schema, type: each, description: undefined }))}])`;
  else if (properties)
    code = `z.object({${Object.entries<Schema>(properties).map(([key, part]) => `${text(key)}: ${zodCode(part)}${required.includes(key) ? "" : ".optional()"}`)}})`;
  else if (type === "object")
    code = `z.record(z.string(), ${zodCode(schema.additionalProperties)})`;
  else if (schema.prefixItems)
    code = `z.tuple([${schema.prefixItems.map(zodCode)}])`;
  else {
    const formats: Record<string, string> = {
      "date-time": "iso.datetime",
      date: "iso.date",
      email: "email",
      uri: "url",
    };
    code =
      type === "array"
        ? `z.array(${zodCode(schema.items)})`
        : `z.${formats[schema.format] ?? (type === "integer" ? "int" : type)}()`;
    const [least, most] = [
      schema.minimum ?? schema.minLength ?? schema.minItems,
      schema.maximum ?? schema.maxLength ?? schema.maxItems,
    ];
    if (least !== undefined) code += `.min(${least})`;
    if (most !== undefined) code += `.max(${most})`;
    if (schema.pattern) code += `.regex(new RegExp(${text(schema.pattern)}))`;
  }
  if ("default" in schema)
    code += `.meta({ default: ${text(schema.default)} })`;
  return description ? `${code}.describe(${text(description)})` : code;
}

function zodModule(tools: NeutralTool[]): string {
  const entries = tools.map(({ name, description, inputSchema }) => {
    const shared = Object.entries<Schema>(inputSchema.$defs ?? {}).map(
      ([key, part]) => `const ${key} = ${zodCode(part)};`,
    );
    return `{ name: "${name}", description: ${JSON.stringify(description)}, schema: (() => { ${shared.join("")} return ${zodCode(inputSchema)}; })() }`;
  });
  return `import * as z from "zod";
export const parsers = [${entries}];
export const tools = parsers.map(({ name, description, schema }) => ({ name, description, input_schema: z.toJSONSchema(schema) }));`;
}

/** The desk's Anthropic module, with the desk's own functions left out as they are on zod's side. */
async function bundleOurs(outfile: string): Promise<string> {
  const entryPoints = [join(DESK, "src/generated/tools/anthropic.ts")];
  const withoutFunctions = {
    name: "without-functions",
    setup(bundler: import("esbuild").PluginBuild) {
      bundler.onResolve({ filter: /\/desk\// }, () => ({
        path: "node:os",
        external: true,
      }));
    },
  };
  await build({
    entryPoints,
    outfile,
    bundle: true,
    minify: true,
    format: "esm",
    plugins: [withoutFunctions],
  });
  return outfile;
}

export async function* footprintRows(): AsyncGenerator<Row> {
  const { tools } = JSON.parse(
    readFileSync(join(DESK, "src/generated/tools/catalog.json"), "utf8"),
  ) as { tools: NeutralTool[] };
  const project = new Project({ "zod.ts": zodModule(tools) });
  const bundles = [
    await bundleOurs(join(project.dir, "ours.mjs")),
    await project.bundle("zod.ts", { minify: true }),
  ];

  const [ourSize, peerSize] = bundles.map(
    (file) => statSync(file).size / 1024,
  ) as [number, number];
  yield {
    work: "Minified size, 39 tools, against zod",
    ours: `${ourSize.toFixed(0)} KB`,
    peer: `${peerSize.toFixed(0)} KB`,
    ratio: peerSize / ourSize,
    target: 2,
  };

  const script =
    'await import("node:os"); const start = performance.now(); await import(process.argv[1]); console.log(performance.now() - start)';
  const rounds = Array.from({ length: 9 }, () =>
    bundles.map((file) =>
      Number(project.node("--input-type=module", "-e", script, file)),
    ),
  );
  const [ourTime, peerTime] = [0, 1].map((side) =>
    median(rounds.map((round) => round[side]!)),
  ) as [number, number];
  yield {
    work: "Import time of those bundles",
    ours: duration(ourTime),
    peer: duration(peerTime),
    ratio: peerTime / ourTime,
    target: 2,
  };

  const catalogs = [
    JSON.parse(
      project.node(
        BIN,
        "catalog",
        "anthropic",
        "--project",
        DESK,
        "--out",
        join(DESK, "src/generated/tools"),
      ),
    ) as NeutralTool[],
    (
      (await project.load("zod.ts")) as { parsers: { schema: z.ZodType }[] }
    ).parsers.map(({ schema }) => ({ input_schema: z.toJSONSchema(schema) })),
  ];
  const [ourTokens, peerTokens] = catalogs.map((catalog) =>
    countTokens(
      JSON.stringify(catalog.map((tool: Schema) => tool.input_schema)),
    ),
  ) as [number, number];
  yield {
    work: "Tokens of the 39 schemas, against zod's `toJSONSchema`",
    ours: String(ourTokens),
    peer: String(peerTokens),
    ratio: peerTokens / ourTokens,
    target: 1,
  };
}
