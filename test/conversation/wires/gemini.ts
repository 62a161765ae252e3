import { GoogleGenAI } from "@google/genai";
import { demand, objectOf, pieces, SIGNATURE, sse } from "./common.js";

const STOPS = { calls: "STOP", end: "STOP", cut: "MAX_TOKENS" };
const usageMetadata = {
  promptTokenCount: 100,
  cachedContentTokenCount: 30,
  candidatesTokenCount: 15,
  thoughtsTokenCount: 5,
};

const callParts = (calls) =>
  calls.map(({ id, name, args }, at) => ({
    functionCall: { ...(id && { id }), name, args: objectOf(args) },
    ...(at === 0 && { thoughtSignature: SIGNATURE }),
  }));

const chunk = (parts, stop = undefined) => ({
  candidates: [
    { content: { role: "model", parts }, finishReason: STOPS[stop] ?? stop },
  ],
  usageMetadata,
});

export const gemini = {
  client: (baseUrl) =>
    new GoogleGenAI({
      apiKey: "none",
      vertexai: false,
      httpOptions: { baseUrl, retryOptions: { attempts: 1 } },
    }),
  request: (contents = "Hello") => ({ model: "m", contents }),
  prompt: (text) => ({ role: "user", parts: [{ text }] }),
  ownChoice: {
    config: { toolConfig: { functionCallingConfig: { mode: "ANY" } } },
  },
  frame: (event) => sse(event),

  whole: ({ text = "", calls, stop }) =>
    chunk([{ text }, ...callParts(calls)], stop),

  events: ({ text, calls, stop }) => ({
    body: [...pieces(text).map((text) => ({ text })), ...callParts(calls)].map(
      (part) => chunk([part]),
    ),
    ending: [chunk([{ text: "" }], stop)],
  }),

  read({ tools, toolConfig, contents }) {
    // Calls without ids are matched to their results by position.
    const entries = contents.flatMap(({ role, parts }, at) => {
      demand(parts.length > 0, "an empty content");
      const calls = parts.flatMap((part) => part.functionCall ?? []);
      return parts.flatMap(
        (
          {
            text,
            functionCall: call,
            functionResponse: result,
            thoughtSignature,
          },
          place,
        ) => {
          if (call) {
            const id = call.id ?? `${at}_${calls.indexOf(call)}`;
            return [
              ...(thoughtSignature ? [{ signature: thoughtSignature }] : []),
              { call: { id, name: call.name, input: call.args } },
            ];
          }
          if (!result) return role === "user" ? { prompt: text } : { text };
          const asked = contents[at - 1].parts.filter(
            (part) => part.functionCall,
          )[place];
          demand(
            result.name === asked?.functionCall.name,
            "a result under another name",
          );
          const { output, error } = result.response;
          const shown =
            error ??
            (typeof output === "string" ? output : JSON.stringify(output));
          return {
            result: { id: result.id ?? `${at - 1}_${place}`, text: shown },
          };
        },
      );
    });
    const { mode, allowedFunctionNames } =
      toolConfig?.functionCallingConfig ?? {};
    return {
      tools: tools
        ?.flatMap((tool) => tool.functionDeclarations)
        .map(({ name, parametersJsonSchema }) => ({
          name,
          schema: parametersJsonSchema,
        })),
      choice:
        allowedFunctionNames?.[0] ??
        mode?.toLowerCase().replace("any", "required"),
      entries,
    };
  },
};
