import type { AnswerWire } from "../../runtime/conversation/answering.js";

/** Structured output came with the 4.5 models. */
const LACKS_FORMAT = /claude-([23]|(opus|sonnet)-4(?!-[5-9]\b))/;

/** The API takes only a strict schema as a format. Newer models refuse a forced call. */
export const answerWire: AnswerWire = {
  ownFormat: ({ output_config, output_format }) =>
    output_format
      ? "output_format"
      : !!output_config?.format && "output_config.format",
  isNative: ({ model }, { strict }) => strict && !LACKS_FORMAT.test(model),
  withFormat: (request, { schema }) => ({
    ...request,
    output_config: {
      ...request.output_config,
      format: { type: "json_schema", schema },
    },
  }),
  userMessage: (content) => ({ role: "user", content }),
};
