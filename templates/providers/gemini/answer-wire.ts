import {
  geminiTakesFormat,
  type AnswerWire,
} from "../../runtime/conversation/answering.js";

export const answerWire: AnswerWire = {
  ownFormat: ({ config }) =>
    config?.responseSchema
      ? "config.responseSchema"
      : !!config?.responseJsonSchema && "config.responseJsonSchema",
  isNative: ({ model, config }, _format, { hasTools, isForced }) =>
    // No tool can be added to those of a cache.
    !!config?.cachedContent ||
    geminiTakesFormat(model, {
      hasTools: hasTools || config?.tools?.length > 0,
      isForced:
        isForced || config?.toolConfig?.functionCallingConfig?.mode === "ANY",
    }),
  withFormat: (request, { schema }) => ({
    ...request,
    config: {
      ...request.config,
      responseMimeType: "application/json",
      responseJsonSchema: schema,
    },
  }),
  canForce: true,
  userMessage: (text) => ({ role: "user", parts: [{ text }] }),
};
