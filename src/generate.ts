import { relative } from "node:path";
import { loadConfig, type Config, type ProjectFlags } from "./config.js";
import { emitFiles, type GeneratedFile } from "./emit/files.js";
import { localFormatter, type Formatter } from "./emit/print/prettier.js";
import { TrackedFs } from "./support/tracked-fs.js";
import {
  DiagnosticError,
  hasErrors,
  type Diagnostic,
} from "./model/diagnostic.js";
import { envelopeOf, type Answer } from "./model/answer.js";
import type { Tool } from "./model/tool.js";
import {
  buildCatalog,
  descriptionOf,
  tryStrict,
  type Catalog,
} from "./providers/catalog.js";
import { strictAnswer } from "./providers/answer-formats.js";
import { PROVIDERS, type ProviderId } from "./providers/index.js";
import { checkContext } from "./check/context.js";
import { checkAnswers, checkTools } from "./check/names.js";
import { checkValues } from "./check/values.js";
import { SourceReader, type ReadOptions } from "./read/index.js";
import { NATURAL, PORTABLE } from "./schema/dialect.js";
import { isDescribable, resultSchema } from "./schema/result.js";
import { writeSchema } from "./schema/write.js";

export interface Generation {
  /** Empty when any diagnostic is an error. */
  files: GeneratedFile[];
  diagnostics: Diagnostic[];
  /** The absolute path of the folder that the files belong in. */
  out: string;
  /** The absolute path of the tsconfig that holds the tools. */
  tsconfig: string;
  tools: Tool[];
  answers: Answer[];
  catalogs: Map<ProviderId, Catalog>;
}

/** A project that has been opened, and can be generated from more than once. */
export interface OpenProject {
  config: Config;
  reader: SourceReader;
}

export interface Steps extends ReadOptions {
  formatter?: Formatter;
  /** Stops after the catalogs, for commands that only look. */
  withoutFiles?: boolean;
}

export function openProject(config: Config, fs: TrackedFs): OpenProject {
  return { config, reader: new SourceReader(config, fs) };
}

/** Reads a project's tools and gives the files for them. Writes nothing. */
export async function generate(
  flags: ProjectFlags = {},
  steps: Steps = {},
): Promise<Generation> {
  try {
    const fs = new TrackedFs();
    return await runPasses(openProject(loadConfig(flags, fs), fs), steps);
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    return {
      files: [],
      diagnostics: error.diagnostics,
      out: "",
      tsconfig: "",
      tools: [],
      answers: [],
      catalogs: new Map(),
    };
  }
}

export async function runPasses(
  { config, reader }: OpenProject,
  steps: Steps,
): Promise<Generation> {
  const { root, out } = config;

  // Sources become plain data. Nothing after this knows of the compiler.
  const { tools, answers, diagnostics, tsconfig, extension } =
    reader.read(steps);
  const isReadWhole = !hasErrors(diagnostics);
  if (tools.length + answers.length === 0 && isReadWhole)
    diagnostics.push(noTools(config));
  diagnostics.push(
    ...checkTools(tools),
    ...checkAnswers(answers, tools),
    ...checkContext(tools, config.context),
  );
  // The reader has told of a comment that contradicts itself, and once is enough.
  if (isReadWhole)
    diagnostics.push(
      ...checkValues([
        ...tools,
        ...answers.map((answer) => ({
          ...answer,
          arguments: envelopeOf(answer),
        })),
      ]),
    );

  // Examples are tried on real decoders, which only complete tools can have.
  const exemplified = tools.filter(({ examples }) => examples.length > 0);
  if (exemplified.length > 0 && isReadWhole) {
    const { checkExamples } = await import("./check/examples.js");
    diagnostics.push(...(await checkExamples(exemplified)));
  }

  // Each provider gets the schemas in its own dialect.
  const catalogs = new Map(
    config.providers.map((id) => [
      id,
      buildCatalog(PROVIDERS[id], tools, config.strict[id], answers),
    ]),
  );
  for (const catalog of catalogs.values())
    diagnostics.push(...catalog.diagnostics);

  const generation = {
    files: [],
    diagnostics,
    out,
    tsconfig,
    tools,
    answers,
    catalogs,
  };
  if (steps.withoutFiles || hasErrors(diagnostics)) return generation;

  steps.onProgress?.(`Writing code for ${tools.length} tools`);
  const strict = tryStrict(PROVIDERS.openai.strictness!, tools);
  const neutral = tools.map((spec, i) => ({
    spec,
    description: descriptionOf(
      spec,
      spec.examples.map(({ value }) => value),
    ),
    inputSchema: writeSchema(spec.arguments, NATURAL).schema,
    portableSchema: writeSchema(spec.arguments, PORTABLE).schema,
    strictSchema: typeof strict[i] === "string" ? strict[i] : strict[i]!.schema,
    outputSchema: isDescribable(spec.result)
      ? resultSchema(spec.result)
      : undefined,
  }));
  const writtenAnswers = answers.map((spec) => ({
    spec,
    schema: writeSchema(spec.shape, NATURAL).schema,
    strictSchema: strictAnswer(PROVIDERS.openai.strictness!, spec),
  }));
  const providers = Array.from(catalogs, ([id, catalog]) => {
    const { extra, exports } = PROVIDERS[id];
    return {
      id,
      tools: catalog.marked,
      answers: catalog.answers,
      extra: extra?.(tools),
      exports,
    };
  });
  const files = await emitFiles(
    { tools, answers: writtenAnswers, neutral, providers },
    { root, out, extension },
    steps.formatter ?? localFormatter,
  );
  return { ...generation, files };
}

function noTools({
  root,
  tsconfig,
  out,
  include,
  exclude,
}: Config): Diagnostic {
  const narrowed =
    include || exclude ? ", within the config's include and exclude" : "";
  return {
    severity: "error",
    message: `No function is marked @tool, and no type @answer, in the files of ${relative(root, tsconfig)}${narrowed}. The output folder, ${relative(root, out) || "."}, is never searched.`,
    fix: "Put /** What it does. @tool */ above an exported function.",
  };
}
