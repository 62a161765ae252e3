import { isDescribable, mayBeText, resultSchema } from "../schema/result.js";
import { openai } from "./openai.js";
import type { Provider } from "./provider.js";

export const openaiResponses: Provider = {
  ...openai,
  title: "OpenAI Responses",
  maxTools: undefined,
  // Always with `strict`, which this API would otherwise switch on by itself.
  envelope: ({ spec: { result }, heading, schema, strict }) => ({
    type: "function",
    ...heading,
    parameters: schema,
    strict,
    ...(isDescribable(result) &&
      !mayBeText(result) && { output_schema: resultSchema(result) }),
  }),
};
