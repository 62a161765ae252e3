import type { Json } from "../../runtime/results/json.js";

type ObjectSchema = {
  type: "object";
  properties?: Record<string, { [keyword: string]: Json }>;
  required?: string[];
  [keyword: string]: unknown;
};

export type CatalogTool = {
  name: string;
  title?: string;
  description?: string;
  inputSchema: ObjectSchema;
  outputSchema?: ObjectSchema;
  annotations?: {
    readOnlyHint?: boolean;
    destructiveHint?: boolean;
    idempotentHint?: boolean;
    openWorldHint?: boolean;
  };
};

export interface CallParams {
  name: string;
  arguments?: unknown;
}

export type ContentBlock =
  | { type: "text"; text: string }
  | { type: "image"; data: string; mimeType: string }
  | {
      type: "resource";
      resource: { uri: string; mimeType: string; blob: string };
    };

export type CallToolResult = {
  content: ContentBlock[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
};
