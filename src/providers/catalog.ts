import type { AnswerSpec } from "../model/answer.js";
import { choiceKeysOf, extractChoices } from "../model/choices.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { Json, JsonObject } from "../model/json.js";
import { describeSets } from "../model/require-any.js";
import type { ToolSpec } from "../model/tool.js";
import { inDialect } from "../schema/example.js";
import {
  sentenceOf,
  writeSchema,
  type Change,
  type WrittenSchema,
} from "../schema/write.js";
import { answerFormats, type AnswerFormat } from "./answer-formats.js";
import type { Provider, Strictness } from "./provider.js";

export interface CatalogEntry {
  name: string;
  /** The tool in the provider's own shape. */
  envelope: JsonObject;
  strict: boolean;
  /** Set when strictness was asked for and this tool does not have it. */
  whyNotStrict?: string | undefined;
  /** How its schema departs from the natural one. */
  changes: Change[];
}

export interface Catalog {
  /** The request's `tools`. */
  tools: JsonObject[];
  /** The same, with a keyword on each `@choices` string. */
  marked: JsonObject[];
  entries: CatalogEntry[];
  /** Empty for a provider that has no `run`. */
  answers: AnswerFormat[];
  diagnostics: Diagnostic[];
}

export function buildCatalog(
  provider: Provider,
  specs: ToolSpec[],
  configured?: boolean,
  answerSpecs: readonly AnswerSpec[] = [],
): Catalog {
  const strict = configured ?? provider.strictness?.byDefault;
  const answers = provider.exports.includes("run")
    ? answerFormats(provider, answerSpecs, configured)
    : [];
  const beside = answers
    .filter((each) => each.strict)
    .map(({ schema }) => schema);
  const attempts =
    strict && provider.strictness
      ? tryStrict(provider.strictness, specs, beside)
      : [];
  const marked: JsonObject[] = [];
  const entries = specs.map((spec, i): CatalogEntry => {
    const attempt = attempts[i];
    const isStrict = typeof attempt === "object";
    const dialect = isStrict ? provider.strictness!.dialect : provider.dialect;
    const { schema, changes } = isStrict
      ? attempt
      : writeSchema(spec.arguments, dialect);
    const examples = spec.examples.map(({ value }) =>
      inDialect(value, spec.arguments, dialect),
    );
    const description = descriptionOf(
      spec,
      provider.takesExamples ? [] : examples,
    );
    const heading = { name: spec.name, ...(description && { description }) };
    const envelope = provider.envelope({
      spec,
      heading,
      schema,
      strict: isStrict,
      examples,
    });
    marked.push(envelope);
    const hasChoices = choiceKeysOf(spec.arguments).length > 0;
    return {
      name: spec.name,
      envelope: hasChoices ? extractChoices(envelope).plain : envelope,
      strict: isStrict,
      whyNotStrict: isStrict ? undefined : attempt,
      changes,
    };
  });
  const envelopes = entries.map(({ envelope }) => envelope);
  return {
    tools: provider.collect?.(envelopes) ?? envelopes,
    marked: provider.collect?.(marked) ?? marked,
    entries,
    answers,
    diagnostics: checkCount(provider, specs),
  };
}

/** Each tool's strict schema, or why it cannot have one. */
export function tryStrict(
  { dialect, overLimits }: Strictness,
  specs: ToolSpec[],
  answers: JsonObject[] = [],
): (WrittenSchema | string)[] {
  const attempts = specs.map((spec) => writeSchema(spec.arguments, dialect));
  const reasons = overLimits(
    attempts.filter(({ obstacle }) => !obstacle).map(({ schema }) => schema),
    answers,
  );
  let next = 0;
  return attempts.map((attempt) =>
    attempt.obstacle
      ? sentenceOf(attempt.obstacle)
      : (reasons[next++] ?? attempt),
  );
}

export function descriptionOf(spec: ToolSpec, examples: Json[]): string {
  const lines = [
    spec.deprecated !== undefined && `Deprecated. ${spec.deprecated}`.trim(),
    spec.description,
    // Providers refuse `anyOf` at the top of a schema.
    spec.arguments.requireAny &&
      `Give ${describeSets(spec.arguments.requireAny)}.`,
    spec.resultDescription && `Returns: ${spec.resultDescription}`,
    ...examples.map((example) => `Example: ${JSON.stringify(example)}`),
  ];
  return lines.filter(Boolean).join("\n");
}

/** A warning, since `only` can bring each request under the limit. */
function checkCount(
  { title, maxTools = Infinity }: Provider,
  specs: ToolSpec[],
): Diagnostic[] {
  const first = specs[maxTools];
  if (!first) return [];
  return [
    {
      severity: "warning",
      message: `${title} refuses a request with more than ${maxTools} tools, and there are ${specs.length}.`,
      fix: "Sort them with @group, and offer some at a time with the `only` option.",
      at: first.source,
    },
  ];
}
