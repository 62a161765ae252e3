import { aiSdk } from "./ai-sdk.js";
import { anthropic } from "./anthropic.js";
import { bedrock } from "./bedrock.js";
import { geminiInteractions } from "./gemini-interactions.js";
import { gemini } from "./gemini.js";
import { mcp } from "./mcp.js";
import { openaiResponses } from "./openai-responses.js";
import { openai } from "./openai.js";

export const PROVIDERS = {
  openai,
  "openai-responses": openaiResponses,
  anthropic,
  gemini,
  "gemini-interactions": geminiInteractions,
  bedrock,
  mcp,
  "ai-sdk": aiSdk,
};

export type ProviderId = keyof typeof PROVIDERS;

export const PROVIDER_IDS = Object.keys(PROVIDERS) as ProviderId[];

export function isProviderId(id: string): id is ProviderId {
  return Object.hasOwn(PROVIDERS, id);
}
