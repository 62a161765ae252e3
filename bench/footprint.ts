import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { build, type Plugin } from "esbuild";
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

/** Bundles exports of the desk's output, without the desk's own functions, which zod's side lacks too. */
async function bundleOurs(contents: string, outfile: string): Promise<string> {
  const withoutFunctions: Plugin = {
    name: "without-functions",
    setup: (bundler) =>
      bundler.onResolve({ filter: /\/desk\// }, () => ({
        path: "node:os",
        external: true,
      })),
  };
  const stdin = { contents, resolveDir: join(DESK, "src/generated/tools") };
  await build({
    stdin,
    outfile,
    bundle: true,
    minify: true,
    format: "esm",
    plugins: [withoutFunctions],
  });
  return outfile;
}

function sizeRow(work: string, files: string[], target?: number): Row {
  const [ours, peer] = files.map((file) => statSync(file).size / 1024) as [
    number,
    number,
  ];
  return {
    work,
    ours: `${ours.toFixed(0)} KB`,
    peer: `${peer.toFixed(0)} KB`,
    ratio: peer / ours,
    target,
  };
}

export async function* footprintRows(): AsyncGenerator<Row> {
  const { tools } = JSON.parse(
    readFileSync(join(DESK, "src/generated/tools/catalog.json"), "utf8"),
  ) as { tools: NeutralTool[] };
  const project = new Project({ "zod.ts": zodModule(tools) });
  const onZod = await project.bundle("zod.ts", { minify: true });
  const alike = await bundleOurs(
    'export { tools } from "./anthropic.ts"; export { parseArguments } from "./index.ts";',
    join(project.dir, "alike.mjs"),
  );
  const bundles = [
    await bundleOurs(
      'export * from "./anthropic.ts";',
      join(project.dir, "whole.mjs"),
    ),
    onZod,
  ];
  yield sizeRow(
    "Minified catalog and parsers, 39 tools, against zod",
    [alike, onZod],
    2,
  );
  yield sizeRow(
    "The same with dispatch, streaming and the loop on our side only",
    bundles,
    2,
  );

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
    work: "Import time of that larger bundle, against zod",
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
