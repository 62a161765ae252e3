import type { Json, JsonObject } from "../model/json.js";
import {
  isPlainPattern,
  NATURAL,
  STRICT_FORMATS,
  type Dialect,
} from "../schema/dialect.js";
import { foldExpanded, subschemasOf } from "../schema/measure.js";
import { CHAT_EXPORTS, type Provider } from "./provider.js";

// https://developers.openai.com/api/docs/guides/structured-outputs
const STRICT: Dialect = {
  closed: true,
  requiresAll: true,
  keeps(name, bound) {
    if (name === "pattern") return isPlainPattern(bound);
    if (name === "format") return STRICT_FORMATS.includes(String(bound));
    return (
      name !== "minLength" && name !== "maxLength" && name !== "uniqueItems"
    );
  },
  lacks: ["default", "$ref siblings"],
  recursion: "anywhere",
};

const lengthOf = (texts: Json[]): number =>
  texts.reduce<number>((sum, text) => sum + String(text).length, 0);

function overLimit(root: JsonObject): string | undefined {
  let [properties, values, characters] = [
    0,
    0,
    lengthOf(Object.keys(root.$defs ?? {})),
  ];
  for (const schema of subschemasOf(root)) {
    const keys = Object.keys(schema.properties ?? {});
    const literals = (schema.enum ??
      (schema.const === undefined ? [] : [schema.const])) as Json[];
    if (literals.length > 250 && lengthOf(literals) > 15_000)
      return "it has an enum of over 250 values and 15,000 characters";
    // The API answers 400: "… is not allowed in string literals for structured outputs".
    if (
      [...keys, ...literals].some(
        (text) => typeof text === "string" && /["\n]/.test(text),
      )
    )
      return "it has a key or a literal with a quotation mark or a line break";
    properties += keys.length;
    values += literals.length;
    characters += lengthOf(keys) + lengthOf(literals);
  }
  const depth = foldExpanded(
    root,
    ({ properties: keys, items }, below) =>
      Math.max(0, ...below) + (keys || items ? 1 : 0),
  );
  if (properties > 5000)
    return `it has ${properties} properties, over the limit of 5,000`;
  if (values > 1000)
    return `it has ${values} enum values, over the limit of 1,000`;
  if (characters > 120_000)
    return "its keys and literals are over 120,000 characters";
  return depth > 10
    ? `it nests ${depth} levels deep, over the limit of 10`
    : undefined;
}

export const openai: Provider = {
  title: "OpenAI Chat Completions",
  toolNames: /^[\w-]{1,64}$/,
  dialect: { ...NATURAL, needsItems: true },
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
