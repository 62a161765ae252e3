import type { AnswerWire } from "../../runtime/conversation/answering.js";

/** A gateway to some other model may drop the format without a word. */
const TAKES_FORMAT = /claude-(opus|sonnet|haiku)-(4-[5-8]|5)\b/;

/** The API takes only a strict schema as a format. Newer models refuse a forced call. */
export const answerWire: AnswerWire = {
  ownFormat: ({ output_config, output_format }) =>
    output_format
      ? "output_format"
      : !!output_config?.format && "output_config.format",
  isNative: ({ model }, { strict }) => strict && TAKES_FORMAT.test(model),
  withFormat: (request, { schema }) => ({
    ...request,
    output_config: {
      ...request.output_config,
      format: { type: "json_schema", schema },
    },
  }),
  userMessage: (content) => ({ role: "user", content }),
};
