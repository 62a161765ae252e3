import {
  geminiTakesFormat,
  type AnswerWire,
} from "../../runtime/conversation/answering.js";

export const answerWire: AnswerWire = {
  ownFormat: (request) => !!request.response_format && "response_format",
  isNative: ({ model, tools, generation_config }, _format, use) =>
    geminiTakesFormat(model, {
      hasTools: use.hasTools || tools?.length > 0,
      isForced: use.isForced || generation_config?.tool_choice === "any",
    }),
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
