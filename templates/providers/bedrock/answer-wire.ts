import {
  EARLY_CLAUDE,
  type AnswerWire,
} from "../../runtime/conversation/answering.js";

/** Families without structured output. An ARN may stand for any of them. */
const LACKS_FORMAT = /nova|titan|llama|cohere|jamba|^arn:(?!.*claude)/i;

export const answerWire: AnswerWire = {
  ownFormat: ({ outputConfig }) =>
    !!outputConfig?.textFormat && "outputConfig.textFormat",
  isNative: ({ modelId }, { strict }) =>
    strict && !LACKS_FORMAT.test(modelId) && !EARLY_CLAUDE.test(modelId),
  withFormat(request, { name, schema }) {
    const jsonSchema = { name, schema: JSON.stringify(schema) };
    const textFormat = { type: "json_schema", structure: { jsonSchema } };
    return {
      ...request,
      outputConfig: { ...request.outputConfig, textFormat },
    };
  },
  userMessage: (text) => ({ role: "user", content: [{ text }] }),
};
