import { envelopeOf, type AnswerSpec } from "../model/answer.js";
import type { JsonObject } from "../model/json.js";
import { sentenceOf, writeSchema } from "../schema/write.js";
import type { Provider, Strictness } from "./provider.js";

/** An answer's schema for one provider's structured output. */
export interface AnswerFormat {
  name: string;
  schema: JsonObject;
  strict: boolean;
  whyNotStrict: string | undefined;
}

/** An answer's strict schema, or why it cannot have one. A request has one answer. */
export function strictAnswer(
  { dialect, overLimits }: Strictness,
  answer: AnswerSpec,
): JsonObject | string {
  const { schema, obstacle } = writeSchema(envelopeOf(answer), dialect);
  return obstacle ? sentenceOf(obstacle) : (overLimits([schema])[0] ?? schema);
}

/** Strict wherever it can be, unless the config says `false`. */
export function answerFormats(
  { strictness, dialect }: Provider,
  answers: readonly AnswerSpec[],
  strict = true,
): AnswerFormat[] {
  return answers.map((answer) => {
    const { name } = answer;
    const attempt = strict && strictness && strictAnswer(strictness, answer);
    if (typeof attempt === "object")
      return { name, schema: attempt, strict: true, whyNotStrict: undefined };
    const { schema } = writeSchema(envelopeOf(answer), dialect);
    return { name, schema, strict: false, whyNotStrict: attempt || undefined };
  });
}
