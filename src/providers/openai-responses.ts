import { openai } from "./openai.js";
import type { Provider } from "./provider.js";

export const openaiResponses: Provider = {
  ...openai,
  title: "OpenAI Responses",
  maxTools: undefined,
  // Always with `strict`, which this API would otherwise switch on by itself.
  envelope: ({ heading, schema, strict }) => ({
    type: "function",
    ...heading,
    parameters: schema,
    strict,
  }),
};
