// An extra tool's definition. One schema that a server refuses spoils the whole
// request, so the rules that some refuse are put into words.
import { isObject, type Fields } from "../../decode/decoder.js";
import { isStandard } from "./extra-tools.js";
import type { Definition, DefinitionSource, ToolEntry } from "../table.js";

const REFUSED_AT_TOP = ["anyOf", "oneOf", "allOf", "not"];
const HOLDS_SCHEMAS =
  /^(items|prefixItems|additionalProperties|(any|one|all)Of)$/;
const HOLDS_NAMED_SCHEMAS = /^(properties|\$defs|definitions)$/;

/** Anchored, with only letters, digits, classes of those and short repeats. */
const PLAIN_PATTERN = /^\^([\w+*-]|\[[\w-]+\]|\{\d\d?(,\d{0,2})?\})*\$$/;
/** A server that makes a grammar of the schema writes a rule for each count. */
const MAX_GRAMMAR_COUNT = 1000;

const definitions = /* @__PURE__ */ new WeakMap<ToolEntry, Definition>();

/** Undefined for a tool that the catalog or the request describes. */
export function definitionOf(
  entry: ToolEntry | undefined,
): Definition | undefined {
  if (!entry?.source) return undefined;
  const definition = definitions.get(entry) ?? writeDefinition(entry.source);
  definitions.set(entry, definition);
  return definition;
}

function writeDefinition(source: DefinitionSource): Definition {
  const { name, inputSchema } = source;
  const given = isStandard(inputSchema)
    ? inputSchema["~standard"].jsonSchema?.input({ target: "draft-2020-12" })
    : inputSchema;
  if (!given) {
    throw new TypeError(
      `The inputSchema of ${name} cannot be written as JSON Schema. Give a Standard JSON Schema: zod 4 and ArkType are, and Valibot has toStandardJsonSchema.`,
    );
  }
  const root: Fields = { type: "object", ...given };
  if (root["type"] !== "object")
    throw new TypeError(`The inputSchema of ${name} must describe an object.`);
  // Some providers refuse the one, and some a schema without the other.
  delete root["$schema"];
  root["properties"] ??= {};
  const rules = REFUSED_AT_TOP.flatMap((keyword) => {
    const rule = root[keyword];
    delete root[keyword];
    return rule
      ? `The arguments must fit ${JSON.stringify({ [keyword]: rule })}`
      : [];
  });
  const description = [source.description, ...rules].filter(Boolean).join("\n");
  const heading = { name, ...(description && { description }) };
  return { heading, schema: forGrammars(root) as Definition["schema"] };
}

/** A copy without the patterns and counts that would break a server's grammar. */
function forGrammars(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(forGrammars);
  if (!isObject(schema)) return schema;
  const copy = { ...schema };
  for (const [keyword, value] of Object.entries(schema)) {
    if (HOLDS_SCHEMAS.test(keyword)) copy[keyword] = forGrammars(value);
    else if (HOLDS_NAMED_SCHEMAS.test(keyword) && isObject(value))
      copy[keyword] = Object.fromEntries(
        Object.entries(value).map(([name, each]) => [name, forGrammars(each)]),
      );
    else if (breaksGrammar(keyword, value)) {
      delete copy[keyword];
      const words = `${copy["description"] ?? ""} (${keyword}: ${value})`;
      copy["description"] = words.trim();
    }
  }
  return copy;
}

function breaksGrammar(keyword: string, value: unknown): boolean {
  if (keyword === "pattern") return !PLAIN_PATTERN.test(String(value));
  const isCount = /^(min|max)(Length|Items)$/.test(keyword);
  return isCount && Number(value) > MAX_GRAMMAR_COUNT;
}
