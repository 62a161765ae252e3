import {
  TAKES_FORMAT_BESIDE_TOOLS,
  type AnswerWire,
} from "../../runtime/conversation/answering.js";

export const answerWire: AnswerWire = {
  ownFormat: (request) => !!request.response_format && "response_format",
  isNative: ({ model, tools }, _format, hasTools) =>
    TAKES_FORMAT_BESIDE_TOOLS.test(model) || !(hasTools || tools?.length),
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
