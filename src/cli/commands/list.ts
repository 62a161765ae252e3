import { markdownTable } from "markdown-table";
import { estimateTokenCount } from "tokenx";
import type { ProjectFlags } from "../../config.js";
import type { Generation } from "../../generate.js";
import { toPosix } from "../../support/tracked-fs.js";
import { hasErrors, type Position } from "../../model/diagnostic.js";
import { TOOL_FLAGS } from "../../model/tool.js";
import { counted } from "../../model/wording.js";
import { PROVIDERS, type ProviderId } from "../../providers/index.js";
import { summariseGuards, type GuardSummary } from "../guard-summary.js";
import { inspect } from "../inspect.js";
import { shownPath } from "../../support/shown-path.js";
import {
  adviseOnSearch,
  renderSearchAdvice,
  type SearchAdvice,
} from "../search-advice.js";

interface ToolRow {
  name: string;
  source: string;
  tags: string[];
  guards: GuardSummary;
  providers: Record<
    string,
    { tokens: number; strict: boolean; whyNotStrict?: string | undefined }
  >;
}

type AnswerRow = Pick<ToolRow, "name" | "source" | "providers">;

interface ProviderRow {
  provider: ProviderId;
  tools: number;
  maxTools: number | undefined;
  strictTools: number;
  tokens: number;
  cacheMinimum: [number, number] | undefined;
}

export async function list({
  json,
  ...flags
}: ProjectFlags & { json?: true }): Promise<number> {
  const generation = await inspect(flags);
  if (hasErrors(generation.diagnostics)) return 1;
  const summary = summarise(generation);
  console.log(json ? JSON.stringify(summary, null, 2) : render(summary));
  return 0;
}

const placeOf = ({ file, line }: Position): string =>
  `${toPosix(shownPath(file))}:${line}`;

function summarise({ tools, answers, catalogs }: Generation): {
  answers: AnswerRow[];
  tools: ToolRow[];
  providers: ProviderRow[];
  search: SearchAdvice;
} {
  const rows = tools.map((tool, i): ToolRow => {
    const costs = Array.from(catalogs, ([id, { entries }]) => {
      const { envelope, strict, whyNotStrict } = entries[i]!;
      return [
        id,
        {
          tokens: estimateTokenCount(JSON.stringify(envelope)),
          strict,
          whyNotStrict,
        },
      ];
    });
    return {
      name: tool.name,
      source: placeOf(tool.source),
      tags: TOOL_FLAGS.filter((flag) => tool[flag]),
      guards: summariseGuards(tool),
      providers: Object.fromEntries(costs),
    };
  });
  const answerRows = answers.map(({ name, source }, i): AnswerRow => {
    const costs = [...catalogs].flatMap(([id, catalog]) => {
      if (!catalog.answers[i]) return [];
      const { schema, strict, whyNotStrict } = catalog.answers[i];
      const tokens = estimateTokenCount(JSON.stringify(schema));
      return [[id, { tokens, strict, whyNotStrict }]];
    });
    return {
      name,
      source: placeOf(source),
      providers: Object.fromEntries(costs),
    };
  });
  const providers = Array.from(catalogs.keys(), (provider): ProviderRow => {
    const costs = rows.map((row) => row.providers[provider]!);
    return {
      provider,
      tools: rows.length,
      maxTools: PROVIDERS[provider].maxTools,
      strictTools: costs.filter(({ strict }) => strict).length,
      tokens: costs.reduce((sum, { tokens }) => sum + tokens, 0),
      cacheMinimum: PROVIDERS[provider].cacheMinimum,
    };
  });
  const search = adviseOnSearch(
    tools,
    Math.max(...providers.map(({ tokens }) => tokens)),
    providers.some(({ maxTools = Infinity }) => tools.length > maxTools),
  );
  return { tools: rows, answers: answerRows, providers, search };
}

function render({
  tools,
  answers,
  providers,
  search,
}: ReturnType<typeof summarise>): string {
  const ids = providers.map(({ provider }) => provider);
  const most = (row: ToolRow) =>
    Math.max(...Object.values(row.providers).map(({ tokens }) => tokens));
  const strictFor = (row: AnswerRow) =>
    ids.filter((id) => row.providers[id]?.strict).join(" ");
  const reasons = [...tools, ...answers].flatMap(({ name, providers: costs }) =>
    ids.flatMap((id) =>
      costs[id]?.whyNotStrict
        ? `${name} is not strict for ${id}: ${costs[id]!.whyNotStrict}.`
        : [],
    ),
  );
  const costliest = tools.toSorted((a, b) => most(b) - most(a)).slice(0, 3);
  const sections = [
    table(
      ["Tool", "Source", ...ids, "Strict for", "Tags"],
      tools.map((row) => [
        row.name,
        row.source,
        ...ids.map((id) => row.providers[id]!.tokens),
        strictFor(row),
        row.tags.join(" "),
      ]),
    ),
    guardTable(tools),
    table(
      ["Answer", "Source", ...ids, "Strict for"],
      answers.map((row) => [
        row.name,
        row.source,
        ...ids.map((id) => row.providers[id]?.tokens ?? ""),
        strictFor(row),
      ]),
    ),
    reasons.join("\n"),
    tools.length > costliest.length
      ? `Costliest: ${costliest.map((row) => `${row.name} (${most(row)})`).join(", ")}.`
      : "",
    table(
      ["Provider", "Tools", "Strict", "Tokens", "Caching"],
      providers.map((row) => [
        row.provider,
        toolCount(row),
        row.strictTools,
        row.tokens,
        caching(row),
      ]),
    ),
    "The numbers under each provider are tokens: estimates for the JSON that is sent with every request.",
    renderSearchAdvice(search),
  ];
  return sections.filter(Boolean).join("\n\n");
}

/** A tool with no guard gets a row too, since a missing guard is what a reviewer looks for. */
function guardTable(tools: ToolRow[]): string {
  const names = (all: string[]) => all.join(", ") || "-";
  return table(
    ["Tool", "Approval", "Context", "Hidden arguments", "Hidden in results"],
    tools.map(({ name, guards }) => [
      name,
      guards.approval ? "required" : "-",
      names(guards.context),
      names(guards.hiddenArguments),
      names(guards.hiddenResults),
    ]),
  );
}

function toolCount({ tools, maxTools }: ProviderRow): string {
  if (!maxTools) return String(tools);
  return tools > maxTools
    ? `${tools}, over the limit of ${maxTools}`
    : `${tools} of ${maxTools}`;
}

function caching({ tokens, cacheMinimum }: ProviderRow): string {
  if (!cacheMinimum) return "";
  const [least, most] = cacheMinimum;
  const minimum = least === most ? `${least}` : `${least} to ${most}, by model`;
  if (tokens < least)
    return `${counted(least - tokens, "token")} short of the minimum (${minimum})`;
  return `${tokens < most ? "may reach" : "reaches"} the minimum (${minimum})`;
}

/** Markdown, so that it can be pasted. Numbers stand to the right, and an empty column is left out. */
function table(head: string[], rows: (string | number)[][]): string {
  if (rows.length === 0) return "";
  const columns = [...head.keys()].filter((i) =>
    rows.some((row) => row[i] !== ""),
  );
  return markdownTable(
    [head, ...rows].map((row) => columns.map((i) => String(row[i]))),
    { align: columns.map((i) => (typeof rows[0]![i] === "number" ? "r" : "")) },
  );
}
