import {
  EARLY_CLAUDE,
  type AnswerWire,
} from "../../runtime/conversation/answering.js";

/** The API takes only a strict schema as a format. Newer models refuse a forced call. */
export const answerWire: AnswerWire = {
  ownFormat: ({ output_config, output_format }) =>
    output_format
      ? "output_format"
      : !!output_config?.format && "output_config.format",
  isNative: ({ model }, { strict }) => strict && !EARLY_CLAUDE.test(model),
  withFormat: (request, { schema }) => ({
    ...request,
    output_config: {
      ...request.output_config,
      format: { type: "json_schema", schema },
    },
  }),
  userMessage: (content) => ({ role: "user", content }),
};
