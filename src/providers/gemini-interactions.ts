import { gemini } from "./gemini.js";
import type { Provider } from "./provider.js";

export const geminiInteractions: Provider = {
  ...gemini,
  title: "Gemini Interactions",
  envelope: ({ heading, schema }) => ({
    type: "function",
    ...heading,
    parameters: schema,
  }),
  collect: undefined,
};
