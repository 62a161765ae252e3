import { anthropic, CLAUDE_OR_OTHER } from "./anthropic.js";
import type { Provider } from "./provider.js";

/** The hosted model sets the rules, and Claude's are the narrowest known. */
export const bedrock: Provider = {
  ...anthropic,
  title: "Bedrock Converse",
  dialect: CLAUDE_OR_OTHER,
  takesExamples: undefined,
  envelope: ({ heading, schema, strict }) => ({
    toolSpec: {
      ...heading,
      inputSchema: { json: schema },
      ...(strict && { strict }),
    },
  }),
};
