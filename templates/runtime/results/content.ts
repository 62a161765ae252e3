/** Bytes, or their base64. */
type Binary = Uint8Array | string;

export type ContentPart<Data = Binary> =
  | { type: "text"; text: string }
  | {
      type: "image";
      mediaType: "image/png" | "image/jpeg" | "image/gif" | "image/webp";
      data: Data;
    }
  /** Text that the model can cite. `source` is its URL or id. */
  | { type: "document"; title: string; text: string; source?: string }
  | { type: "file"; title: string; mediaType: "application/pdf"; data: Data };

/** A result that reaches the model as images and documents, not as JSON. */
export interface ToolContent {
  readonly parts: readonly ContentPart[];
}

// A symbol, so that JSON which a tool passes on can never pose as content.
const BRAND = /* @__PURE__ */ Symbol.for("toolwright.content");

/** Builds a tool's result from text, images and documents. */
export function content(...parts: (string | ContentPart)[]): ToolContent {
  const built: ToolContent = {
    parts: parts.map((part) =>
      typeof part === "string" ? { type: "text", text: part } : part,
    ),
  };
  return Object.defineProperty(built, BRAND, { value: true });
}

export function isContent(value: unknown): value is ToolContent {
  return typeof value === "object" && value !== null && BRAND in value;
}
