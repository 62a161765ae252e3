import {
  TAKES_FORMAT_BESIDE_TOOLS,
  type AnswerWire,
} from "../../runtime/conversation/answering.js";

export const answerWire: AnswerWire = {
  ownFormat: ({ config }) =>
    config?.responseSchema
      ? "config.responseSchema"
      : !!config?.responseJsonSchema && "config.responseJsonSchema",
  isNative: ({ model, config }, _format, hasTools) =>
    // No tool can be added to those of a cache.
    !!config?.cachedContent ||
    TAKES_FORMAT_BESIDE_TOOLS.test(model) ||
    !(hasTools || config?.tools?.length),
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
