import { anthropic } from "./anthropic.js";
import { bedrock } from "./bedrock.js";
import { geminiInteractions } from "./gemini-interactions.js";
import { gemini } from "./gemini.js";
import { openaiResponses } from "./openai-responses.js";
import { openai } from "./openai.js";

export const WIRES = {
  openai,
  "openai-responses": openaiResponses,
  anthropic,
  gemini,
  "gemini-interactions": geminiInteractions,
  bedrock,
};

export const call = (id, name, args = {}) => ({
  id,
  name,
  args: typeof args === "string" ? args : JSON.stringify(args),
});
export const calling = (...calls) => ({ calls, stop: "calls" });
export const saying = (text) => ({ text, calls: [], stop: "end" });
