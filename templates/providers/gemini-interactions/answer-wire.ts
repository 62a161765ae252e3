import {
  EARLY_GEMINI,
  type AnswerWire,
} from "../../runtime/conversation/answering.js";

export const answerWire: AnswerWire = {
  ownFormat: (request) => !!request.response_format && "response_format",
  isNative: ({ model, tools }, _format, hasTools) =>
    !EARLY_GEMINI.test(model) || !(hasTools || tools?.length),
  withFormat: (request, { schema }) => ({
    ...request,
    response_format: { type: "text", mime_type: "application/json", schema },
  }),
  canForce: true,
  userMessage: (text) => ({
    type: "user_input",
    content: [{ type: "text", text }],
  }),
};
