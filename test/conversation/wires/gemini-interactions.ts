import { objectOf, pieces, SIGNATURE, sse } from "./common.js";
import { gemini } from "./gemini.js";

const STOPS = { calls: "requires_action", end: "completed", cut: "incomplete" };
const usage = {
  total_input_tokens: 100,
  total_cached_tokens: 30,
  total_output_tokens: 15,
  total_thought_tokens: 5,
};

export const geminiInteractions = {
  client: gemini.client,
  request: (input = "Hello") => ({ model: "m", input }),
  prompt: (text) => ({ type: "user_input", content: [{ type: "text", text }] }),
  ownChoice: { generation_config: { tool_choice: "any" } },
  frame: (event) => sse(event, event.event_type),

  whole: ({ id, text, calls, stop }) => ({
    id,
    status: STOPS[stop] ?? stop,
    usage,
    steps: [
      { type: "thought", signature: SIGNATURE },
      ...(text === undefined
        ? []
        : [{ type: "model_output", content: [{ type: "text", text }] }]),
      ...calls.map(({ id, name, args }) => ({
        type: "function_call",
        id,
        name,
        arguments: objectOf(args),
      })),
    ],
  }),

  events({ id, text, calls, stop }) {
    const steps = [
      [
        { type: "thought" },
        [{ type: "thought_signature", signature: SIGNATURE }],
      ],
      [
        { type: "model_output" },
        pieces(text).map((text) => ({ type: "text", text })),
      ],
      ...calls.map(({ id, name, args }) => [
        { type: "function_call", id, name, arguments: {} },
        pieces(args).map((piece) => ({
          type: "arguments_delta",
          arguments: piece,
        })),
      ]),
    ];
    return {
      body: [
        {
          event_type: "interaction.created",
          interaction: { id, status: "in_progress" },
        },
        ...steps.flatMap(([step, deltas], index) => [
          { event_type: "step.start", index, step },
          ...deltas.map((delta) => ({
            event_type: "step.delta",
            index,
            delta,
          })),
          { event_type: "step.stop", index },
        ]),
      ],
      ending: [
        {
          event_type: "interaction.completed",
          interaction: { id, status: STOPS[stop] ?? stop, usage },
        },
      ],
    };
  },

  read({ tools, generation_config, input, previous_interaction_id }, kept) {
    const entries = kept
      .extend(previous_interaction_id, input)
      .map(({ type, id, name, content, ...step }) => {
        if (type === "thought") return { signature: step.signature };
        if (type === "function_call")
          return { call: { id, name, input: step.arguments } };
        if (type === "function_result")
          return { result: { id: step.call_id, text: step.result } };
        return { [type === "user_input" ? "prompt" : "text"]: content[0].text };
      });
    const choice = generation_config?.tool_choice;
    return {
      tools: tools?.map(({ name, parameters }) => ({
        name,
        schema: parameters,
      })),
      choice:
        choice?.allowed_tools?.tools[0] ?? choice?.replace("any", "required"),
      entries,
    };
  },
};
