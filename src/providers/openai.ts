import type { Json, JsonObject } from "../model/json.js";
import { PORTABLE, STRICT_FORMATS, type Dialect } from "../schema/dialect.js";
import { foldExpanded, forEachSubschema } from "../schema/measure.js";
import { CHAT_EXPORTS, type Provider } from "./provider.js";

// https://developers.openai.com/api/docs/guides/structured-outputs
const STRICT: Dialect = {
  closed: true,
  requiresAll: true,
  fitsGrammars: true,
  keeps(name, bound) {
    if (name === "format") return STRICT_FORMATS.includes(String(bound));
    return (
      name !== "minLength" && name !== "maxLength" && name !== "uniqueItems"
    );
  },
  lacks: ["default", "$ref siblings"],
  recursion: "anywhere",
};

const MAX_DEPTH = 10;

const isRefused = (text: Json): boolean =>
  typeof text === "string" && /["\n]/.test(text);

const lengthOf = (texts: Json[]): number =>
  texts.reduce<number>((sum, text) => sum + String(text).length, 0);

function overLimit(root: JsonObject): string | undefined {
  let properties = 0;
  let values = 0;
  let containers = 0;
  let characters = lengthOf(Object.keys(root.$defs ?? {}));
  let reason: string | undefined;
  forEachSubschema(root, (schema) => {
    if (schema.properties || schema.items) containers++;
    const keys = schema.properties && Object.keys(schema.properties);
    const literals =
      schema.enum ?? (schema.const !== undefined && [schema.const]);
    const words = (keys || literals) as Json[] | false;
    if (!words) return;
    const length = lengthOf(words);
    if (literals && words.length > 250 && length > 15_000)
      reason ??= "it has an enum of over 250 values and 15,000 characters";
    // The API answers 400: "… is not allowed in string literals for structured outputs".
    if (words.some(isRefused))
      reason ??=
        "it has a key or a literal with a quotation mark or a line break";
    if (keys) properties += words.length;
    else values += words.length;
    characters += length;
  });
  if (reason) return reason;
  if (properties > 5000)
    return `it has ${properties} properties, over the limit of 5,000`;
  if (values > 1000)
    return `it has ${values} enum values, over the limit of 1,000`;
  if (characters > 120_000)
    return "its keys and literals are over 120,000 characters";
  if (containers <= MAX_DEPTH && !root.$defs) return undefined;
  const depth = foldExpanded(
    root,
    ({ properties: keys, items }, below) =>
      Math.max(0, ...below) + (keys || items ? 1 : 0),
  );
  return depth > MAX_DEPTH
    ? `it nests ${depth} levels deep, over the limit of ${MAX_DEPTH}`
    : undefined;
}

export const openai: Provider = {
  title: "OpenAI Chat Completions",
  toolNames: /^[\w-]{1,64}$/,
  dialect: { ...PORTABLE, needsItems: true },
  strictness: {
    byDefault: true,
    dialect: STRICT,
    overLimits: (schemas) => schemas.map(overLimit),
  },
  maxTools: 128,
  cacheMinimum: [1024, 1024],
  exports: CHAT_EXPORTS,
  envelope: ({ heading, schema, strict }) => ({
    type: "function",
    function: { ...heading, parameters: schema, strict },
  }),
};
