// What the build and the runtime must agree on about any tool.

/** Valid with every provider. */
export const TOOL_NAME: RegExp = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;

/** Tags that are either present or not. */
export const TOOL_FLAGS = [
  "readonly",
  "idempotent",
  "destructive",
  "approval",
  "defer",
  "external",
] as const;
