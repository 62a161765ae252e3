import { PORTABLE_KEY } from "../model/forms.js";
import { NATURAL } from "../schema/dialect.js";
import { CHAT_EXPORTS, type Provider } from "./provider.js";

const KEPT = new Set(["minimum", "maximum", "format", "minItems", "maxItems"]);

export const gemini: Provider = {
  title: "Gemini generateContent",
  toolNames: /^[A-Za-z_][\w.:-]{0,127}$/,
  // The keywords that the SDK's `responseJsonSchema` documents.
  dialect: {
    ...NATURAL,
    keys: PORTABLE_KEY,
    keeps: (name) => KEPT.has(name),
    lacks: [
      "const",
      "default",
      "propertyNames",
      "boolean enum",
      "null in enum",
      "$ref siblings",
    ],
    recursion: "through optional properties",
    needsItems: true,
  },
  maxTools: 512,
  exports: CHAT_EXPORTS,
  envelope: ({ heading, schema }) => ({
    ...heading,
    parametersJsonSchema: schema,
  }),
  collect: (functionDeclarations) => [{ functionDeclarations }],
};
