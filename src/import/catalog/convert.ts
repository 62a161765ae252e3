import type { Diagnostic } from "../../model/diagnostic.js";
import type { JsonObject } from "../../model/json.js";
import type { ToolSpec } from "../../model/tool.js";
import { buildCatalog, type CatalogEntry } from "../../providers/catalog.js";
import { PROVIDERS, type ProviderId } from "../../providers/index.js";
import type { Provider } from "../../providers/provider.js";
import { sentenceOf } from "../../schema/write.js";
import type { ImportedTool } from "./read-catalog.js";
import { fitNames } from "./tool-names.js";

export interface Conversion {
  tools: JsonObject[];
  /** What changed, for each tool that did. */
  changes: { name: string; changes: string[] }[];
  diagnostics: Diagnostic[];
}

/** The parts of a tool that only some providers have a field for. */
const EXTRAS = {
  result: "the output schema",
  label: "the title",
  readonly: "the read-only hint",
  idempotent: "the idempotent hint",
  destructive: "the destructive hint",
  approval: "the need for approval",
  defer: "deferred loading",
  timeout: "the timeout",
} satisfies Partial<Record<keyof ToolSpec, string>>;

/** Writes imported tools as `generate` would write them for one provider. */
export function convertTools(
  imported: readonly ImportedTool[],
  to: ProviderId,
): Conversion {
  const provider = PROVIDERS[to];
  // A converted catalog serves one provider, so a name changes only if that one refuses it.
  const { tools: specs, diagnostics } = fitNames(imported, provider.toolNames);
  const catalog = buildCatalog(
    provider,
    specs,
    specs.every(({ strict }) => strict) || undefined,
  );
  const changes = catalog.entries
    .map((entry, index) => ({
      name: entry.name,
      changes: changesTo(specs[index]!, entry, provider),
    }))
    .filter((tool) => tool.changes.length > 0);
  return {
    tools: catalog.tools,
    changes,
    diagnostics: [...diagnostics, ...catalog.diagnostics],
  };
}

function changesTo(
  tool: ImportedTool,
  entry: CatalogEntry,
  provider: Provider,
): string[] {
  const changes = entry.changes.map(sentenceOf);
  if (entry.whyNotStrict)
    changes.push(`it is not strict, since ${entry.whyNotStrict}`);
  else if (entry.strict !== tool.strict)
    changes.push(entry.strict ? "it is now strict" : "it is no longer strict");
  if (entry.strict && tool.otherKeys.unsaid)
    changes.push("its objects now refuse keys that they do not list");
  if (!entry.strict && tool.otherKeys.refused)
    changes.push('`"additionalProperties": false` is left out');
  if (tool.arguments.requireAny)
    changes.push(
      "the choice of required arguments is moved into the description",
    );
  const lost = lostExtras(tool, provider);
  if (lost.length)
    changes.push(
      `there is no place for ${new Intl.ListFormat("en").format(lost)}`,
    );
  return changes;
}

/** A provider has no field for a part if its envelope is the same without it. */
function lostExtras(tool: ToolSpec, provider: Provider): string[] {
  const envelopeOf = (spec: ToolSpec): string =>
    JSON.stringify(
      provider.envelope({
        spec,
        heading: {},
        schema: {},
        strict: false,
        examples: [],
      }),
    );
  // A title is made up from the name where there is none, and must not pass for the real one.
  const bare: ToolSpec = {
    name: "_",
    source: tool.source,
    arguments: tool.arguments,
    groups: [],
    examples: [],
  };
  const lost = (Object.keys(EXTRAS) as (keyof typeof EXTRAS)[])
    .filter(
      (part) =>
        tool[part] !== undefined &&
        envelopeOf({ ...bare, [part]: tool[part] }) === envelopeOf(bare),
    )
    .map((part) => EXTRAS[part]);
  return tool.groups.length ? [...lost, "its groups"] : lost;
}
