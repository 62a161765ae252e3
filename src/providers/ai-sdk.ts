import { CLAUDE_OR_OTHER } from "./anthropic.js";
import type { Provider } from "./provider.js";

export const aiSdk: Provider = {
  title: "AI SDK",
  // The SDK passes a schema on to whichever provider the model belongs to.
  dialect: { ...CLAUDE_OR_OTHER, needsItems: true },
  takesExamples: true,
  exports: ["createTools"],
  envelope: ({ heading, schema, strict, examples }) => ({
    ...heading,
    inputSchema: schema,
    strict,
    ...(examples.length > 0 && {
      inputExamples: examples.map((input) => ({ input })),
    }),
  }),
};
