import type { AnswerWire } from "../../runtime/conversation/answering.js";

/** Bedrock refuses a format for later Claude models too, and for Haiku in some accounts. */
const TAKES_FORMAT = /claude-(sonnet-4-5|opus-4-[56])\b/;

export const answerWire: AnswerWire = {
  ownFormat: ({ outputConfig }) =>
    !!outputConfig?.textFormat && "outputConfig.textFormat",
  isNative: ({ modelId }, { strict }) => strict && TAKES_FORMAT.test(modelId),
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
