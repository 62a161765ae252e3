import { isJsonObject, type Json } from "../../model/json.js";
import { quote, type Findings } from "../findings.js";
import type { JsonNode } from "../json-node.js";

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Keywords that only make sense on one type, and so imply it. */
const KEYWORDS_OF = {
  object: words(`properties required additionalProperties patternProperties
    propertyNames unevaluatedProperties minProperties maxProperties`),
  array: words(`items prefixItems additionalItems unevaluatedItems minItems
    maxItems uniqueItems`),
  string: words("minLength maxLength pattern format"),
  number: words("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf"),
};

/** Rules that no TypeScript type or tag can hold. */
export const BEYOND_TYPES = words(`not if then else dependencies
  dependentRequired dependentSchemas contains minContains maxContains
  minProperties maxProperties contentEncoding contentMediaType contentSchema`);

const DEMANDS = new Set([
  ...words("type enum const"),
  ...Object.values(KEYWORDS_OF).flat(),
  ...BEYOND_TYPES,
]);

const KNOWN = new Set([
  ...DEMANDS,
  ...words(`$ref ref $dynamicRef $recursiveRef allOf anyOf oneOf nullable
    title description default example examples deprecated`),
  // These say nothing that the rest of the schema does not.
  ...words(`$schema $id id $anchor $dynamicAnchor $recursiveAnchor $comment
    $defs defs definitions discriminator propertyOrdering`),
]);

const STANDARD_DIALECT = /^https?:\/\/(json-schema|spec\.openapis)\.org\//;

const LISTS = words("allOf anyOf oneOf enum prefixItems required");

export function demandsSomething(node: JsonNode, besides?: string): boolean {
  for (const keyword of node.fields.keys())
    if (keyword !== besides && DEMANDS.has(keyword)) return true;
  return false;
}

/** Names the keywords that nothing will read. */
export function checkKeywords(node: JsonNode, findings: Findings): void {
  for (const [keyword, field] of node.fields) {
    const leaveOut = (why: string): void =>
      findings.warn(field, `${quote(field.key)} ${why}, so it is left out.`);
    // Draft 3 marks a property itself as required.
    if (keyword === "required" && typeof field.value === "boolean") continue;
    if (!KNOWN.has(keyword)) leaveOut("has no counterpart in a type");
    else if (LISTS.includes(keyword) && !Array.isArray(field.value))
      leaveOut("is not a list");
    else if (keyword === "properties" && !isJsonObject(field.value))
      leaveOut("is not an object");
    else if (keyword === "description" && typeof field.value !== "string")
      leaveOut("is not text");
    else if (
      keyword === "$schema" &&
      !STANDARD_DIALECT.test(node.text(keyword) ?? "")
    )
      leaveOut("names a custom dialect, whose rules cannot be looked up");
  }
}

export type JsonType =
  "string" | "number" | "integer" | "boolean" | "null" | "array" | "object";

/** Beside JSON Schema's own names, those of Python and other languages. */
const TYPE_NAMES: Record<JsonType, string[]> = {
  string: words("string str char"),
  number: words("number float double decimal"),
  integer: words("integer int long"),
  boolean: words("boolean bool"),
  null: words("null none nonetype"),
  array: words("array list tuple set arraylist"),
  object: words("object dict map hashmap"),
};

const TYPE_BY_NAME = new Map(
  Object.entries(TYPE_NAMES).flatMap(([type, names]) =>
    names.map((name) => [name, type as JsonType] as const),
  ),
);

/** The types that all the schemas allow, or undefined if none names any. */
export function declaredTypes(
  nodes: readonly JsonNode[],
  findings: Findings,
): JsonType[] | undefined {
  let allowed: JsonType[] | undefined;
  for (const node of nodes) {
    const own = typesOf(node, findings);
    if (own) allowed = allowed ? commonTypes(allowed, own) : own;
  }
  if (!allowed?.includes("number")) return allowed;
  return allowed.filter((type) => type !== "integer");
}

/** For schemas with no `type`: the types that their keywords are about. */
export function impliedTypes(nodes: readonly JsonNode[]): JsonType[] {
  return Object.entries(KEYWORDS_OF)
    .filter(([, keywords]) =>
      nodes.some((node) =>
        keywords.some((keyword) => {
          const field = node.get(keyword);
          return (
            field && !(keyword === "required" && !Array.isArray(field.value))
          );
        }),
      ),
    )
    .map(([type]) => type as JsonType);
}

export function isOfType(value: Json, type: JsonType): boolean {
  if (type === "integer") return Number.isInteger(value);
  if (type === "null") return value === null;
  if (type === "array") return Array.isArray(value);
  return type === "object" ? isJsonObject(value) : typeof value === type;
}

function typesOf(node: JsonNode, findings: Findings): JsonType[] | undefined {
  const field = node.get("type");
  if (!field) return undefined;
  const types = new Set<JsonType>();
  for (const written of [field.value].flat()) {
    const name = String(written).toLowerCase();
    const type = TYPE_BY_NAME.get(name);
    if (type) types.add(type);
    else if (name === "any" || name === "type_unspecified") return undefined;
    else {
      findings.warn(
        field,
        `${quote(written)} is not a JSON type, so it is left out.`,
        "Use string, number, integer, boolean, array, object or null.",
      );
      return undefined;
    }
  }
  return [...types];
}

function commonTypes(a: JsonType[], b: JsonType[]): JsonType[] {
  const allows = (types: JsonType[], type: JsonType): boolean =>
    types.includes(type) || (type === "integer" && types.includes("number"));
  return [...new Set([...a, ...b])].filter(
    (type) => allows(a, type) && allows(b, type),
  );
}

/** The `X` of `"not": { "not": X }`, by which catalogs hide a rule from a server's grammar. */
export function doublyNegated(node: JsonNode): JsonNode | undefined {
  const outer = node.get("not");
  return outer?.fields.size === 1 ? outer.get("not") : undefined;
}
