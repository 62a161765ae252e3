import type { AnswerWire } from "../../runtime/conversation/answering.js";

export const answerWire: AnswerWire = {
  ownFormat: (request) => !!request.text?.format && "text.format",
  isNative: () => true,
  withFormat: (request, format) => ({
    ...request,
    text: { ...request.text, format: { type: "json_schema", ...format } },
  }),
  canForce: true,
  finalText: (items) =>
    items
      .filter(({ type, phase }) => type === "message" && phase !== "commentary")
      .pop()
      ?.content?.map?.((part: { text?: string }) => part.text)
      .join(""),
  userMessage: (content) => ({ role: "user", content }),
};
