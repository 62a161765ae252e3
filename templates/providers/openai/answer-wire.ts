import type { AnswerWire } from "../../runtime/conversation/answering.js";

export const answerWire: AnswerWire = {
  ownFormat: (request) => !!request.response_format && "response_format",
  isNative: () => true,
  withFormat: (request, json_schema) => ({
    ...request,
    response_format: { type: "json_schema", json_schema },
  }),
  canForce: true,
  userMessage: (content) => ({ role: "user", content }),
};
