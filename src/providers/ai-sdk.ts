import { isDescribable, resultSchema } from "../schema/result.js";
import { CLAUDE_OR_OTHER } from "./anthropic.js";
import type { Provider } from "./provider.js";

export const aiSdk: Provider = {
  title: "AI SDK",
  // The SDK passes a schema on to whichever provider the model belongs to.
  dialect: { ...CLAUDE_OR_OTHER, needsItems: true },
  exports: ["createTools"],
  envelope: ({ spec, heading, schema, strict, examples }) => ({
    ...heading,
    inputSchema: schema,
    ...(isDescribable(spec.result) && {
      outputSchema: resultSchema(spec.result),
    }),
    strict,
    // Few providers take this field, so the description has the examples too.
    ...(examples.length > 0 && {
      inputExamples: examples.map((input) => ({ input })),
    }),
  }),
};
