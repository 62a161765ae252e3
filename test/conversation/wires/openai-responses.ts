import { demand, pieces, SIGNATURE, sse } from "./common.js";
import { openai, readFunction } from "./openai.js";

const usage = {
  input_tokens: 100,
  output_tokens: 20,
  input_tokens_details: { cached_tokens: 30 },
};

function whole({ id, text, calls, stop }) {
  const content = [{ type: "output_text", text, annotations: [] }];
  const output = [
    {
      type: "reasoning",
      id: `rs_${id}`,
      summary: [],
      encrypted_content: SIGNATURE,
    },
    ...(text?.trim()
      ? [{ type: "message", id: `msg_${id}`, role: "assistant", content }]
      : []),
    ...calls.map((call, at) => ({
      type: "function_call",
      id: `fc_${id}_${at}`,
      call_id: call.id,
      name: call.name,
      arguments: call.args,
    })),
  ];
  const ending =
    stop === "cut"
      ? {
          status: "incomplete",
          incomplete_details: { reason: "max_output_tokens" },
        }
      : { status: stop === "calls" || stop === "end" ? "completed" : stop };
  return { id, object: "response", output, usage, ...ending };
}

export const openaiResponses = {
  client: openai.client,
  request: (input = "Hello") => ({ model: "m", input }),
  prompt: openai.prompt,
  ownChoice: openai.ownChoice,
  frame: (event) => sse(event, event.type),
  whole,

  events(reply) {
    const response = whole(reply);
    const body = response.output.flatMap((item, output_index) => {
      const [blank, type, text] = {
        reasoning: [{ encrypted_content: "partial" }],
        message: [{ content: [] }, "response.output_text.delta", reply.text],
        function_call: [
          { arguments: "" },
          "response.function_call_arguments.delta",
          item.arguments,
        ],
      }[item.type];
      return [
        {
          type: "response.output_item.added",
          output_index,
          item: { ...item, ...blank },
        },
        ...pieces(text).map((delta) => ({ type, output_index, delta })),
        { type: "response.output_item.done", output_index, item },
      ];
    });
    const type =
      reply.stop === "cut" ? "response.incomplete" : "response.completed";
    return { body, ending: [{ type, response }] };
  },

  read(
    { tools, tool_choice: choice, input, previous_response_id, conversation },
    kept,
  ) {
    const items = kept.extend(previous_response_id ?? conversation, input);
    const ids = items.flatMap((item) => item.id ?? []);
    demand(new Set(ids).size === ids.length, "a duplicate item");
    const said = items.filter(({ type }) => type !== "additional_tools");
    const entries = said.map((item, at) => {
      const { type, role, content, call_id: id, name } = item;
      if (type === "function_call")
        return { call: { id, name, input: JSON.parse(item.arguments) } };
      if (type === "function_call_output")
        return { result: { id, text: item.output } };
      if (type !== "reasoning")
        return role === "user"
          ? { prompt: content }
          : { text: content[0].text };
      demand(said[at + 1]?.id, "reasoning without the item that followed it");
      return { signature: item.encrypted_content };
    });
    return {
      tools: tools?.map(readFunction),
      choice: choice?.name ?? choice,
      entries,
    };
  },
};
