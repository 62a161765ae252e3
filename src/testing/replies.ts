// One turn as each API sends it: whole, and as the events of a stream.

interface Turn {
  id: string;
  text: string;
  reasoning: string;
  calls: { id: string; name: string; json: string; input: unknown }[];
}

interface Reply {
  whole: object;
  events: object[];
}

/** A part of a reply: all of it, how its stream opens, and what follows. */
interface Block {
  whole: object;
  start?: object;
  deltas: object[];
}

/** Short enough that a test sees previews and text grow. */
const piecesOf = (text: string): string[] => text.match(/[^]{1,8}/gu) ?? [];

const given = (text: string, block: Block): Block[] => (text ? [block] : []);

const wholes = (blocks: Block[]): object[] => blocks.map(({ whole }) => whole);

function openai({ id, text, reasoning, calls }: Turn): Reply {
  const finish_reason = calls.length > 0 ? "tool_calls" : "stop";
  const wireCall = ({ id, name }: Turn["calls"][number], json: string) => ({
    id,
    type: "function",
    function: { name, arguments: json },
  });
  const message = {
    role: "assistant",
    content: text || null,
    ...(reasoning && { reasoning_content: reasoning }),
    ...(calls.length > 0 && {
      tool_calls: calls.map((call) => wireCall(call, call.json)),
    }),
  };
  const fragments = calls.flatMap((call, index) => [
    { index, ...wireCall(call, "") },
    ...piecesOf(call.json).map((piece) => ({
      index,
      function: { arguments: piece },
    })),
  ]);
  const deltas = [
    ...piecesOf(reasoning).map((piece) => ({ reasoning_content: piece })),
    ...piecesOf(text).map((content) => ({ content })),
    ...fragments.map((fragment) => ({ tool_calls: [fragment] })),
  ];
  const reply = (choice: object) => ({
    id,
    choices: [{ index: 0, ...choice }],
  });
  return {
    whole: reply({ message, finish_reason }),
    events: [
      ...deltas.map((delta) => reply({ delta })),
      reply({ delta: {}, finish_reason }),
    ],
  };
}

function responses({ id, text, reasoning, calls }: Turn): Reply {
  const item = (
    start: object,
    rest: object,
    kind: string,
    content: string,
  ): Block => ({
    whole: { ...start, ...rest },
    start,
    deltas: piecesOf(content).map((delta) => ({
      type: `response.${kind}.delta`,
      delta,
    })),
  });
  const summary = [{ type: "summary_text", text: reasoning }];
  const content = [{ type: "output_text", text, annotations: [] }];
  const blocks = [
    ...given(
      reasoning,
      item(
        { type: "reasoning", id: `rs_${id}` },
        { summary },
        "reasoning_summary_text",
        reasoning,
      ),
    ),
    ...given(
      text,
      item(
        { type: "message", id: `msg_${id}`, role: "assistant" },
        { content },
        "output_text",
        text,
      ),
    ),
    ...calls.map(({ id: call_id, name, json }) =>
      item(
        { type: "function_call", call_id, name },
        { arguments: json },
        "function_call_arguments",
        json,
      ),
    ),
  ];
  const response = { id, status: "completed", output: wholes(blocks) };
  const events = blocks.flatMap(({ whole, start, deltas }, output_index) =>
    [
      { type: "response.output_item.added", item: start },
      ...deltas,
      { type: "response.output_item.done", item: whole },
    ].map((event) => ({ ...event, output_index })),
  );
  return {
    whole: response,
    events: [...events, { type: "response.completed", response }],
  };
}

function anthropic({ id, text, reasoning, calls }: Turn): Reply {
  const prose = (type: string, content: string) =>
    given(content, {
      whole: { type, [type]: content },
      start: { type, [type]: "" },
      deltas: piecesOf(content).map((piece) => ({
        type: `${type}_delta`,
        [type]: piece,
      })),
    });
  const blocks = [
    ...prose("thinking", reasoning),
    ...prose("text", text),
    ...calls.map(({ id, name, json, input }) => ({
      whole: { type: "tool_use", id, name, input },
      start: { type: "tool_use", id, name, input: {} },
      deltas: piecesOf(json).map((partial_json) => ({
        type: "input_json_delta",
        partial_json,
      })),
    })),
  ];
  const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
  const message = { id, type: "message", role: "assistant", content: [] };
  return {
    whole: { ...message, content: wholes(blocks), stop_reason },
    events: [
      { type: "message_start", message },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { type: "content_block_start", index, content_block: start },
        ...deltas.map((delta) => ({
          type: "content_block_delta",
          index,
          delta,
        })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason } },
      { type: "message_stop" },
    ],
  };
}

function gemini({ text, reasoning, calls }: Turn): Reply {
  const prose = (content: string, fields?: object) =>
    given(content, {
      whole: { text: content, ...fields },
      deltas: piecesOf(content).map((piece) => ({ text: piece, ...fields })),
    });
  const blocks = [
    ...prose(reasoning, { thought: true }),
    ...prose(text),
    ...calls.map(({ id, name, input }) => {
      const whole = { functionCall: { id, name, args: input } };
      return { whole, deltas: [whole] };
    }),
  ];
  const reply = (parts: object[], finishReason?: string) => ({
    candidates: [{ content: { role: "model", parts }, finishReason }],
  });
  const chunks = blocks.flatMap(({ deltas }) =>
    deltas.map((part) => reply([part])),
  );
  return {
    whole: reply(wholes(blocks), "STOP"),
    events: [...chunks, reply([], "STOP")],
  };
}

function interactions({ id, text, reasoning, calls }: Turn): Reply {
  const part = (content: string) => ({ type: "text", text: content });
  const blocks = [
    ...given(reasoning, {
      whole: { type: "thought", summary: [part(reasoning)] },
      start: { type: "thought" },
      deltas: [{ type: "thought_summary", content: part(reasoning) }],
    }),
    ...given(text, {
      whole: { type: "model_output", content: [part(text)] },
      start: { type: "model_output" },
      deltas: piecesOf(text).map(part),
    }),
    ...calls.map(({ id, name, json, input }) => ({
      whole: { type: "function_call", id, name, arguments: input },
      start: { type: "function_call", id, name, arguments: {} },
      deltas: piecesOf(json).map((piece) => ({
        type: "arguments_delta",
        arguments: piece,
      })),
    })),
  ];
  const status = calls.length > 0 ? "requires_action" : "completed";
  return {
    whole: { id, status, steps: wholes(blocks) },
    events: [
      { event_type: "interaction.created", interaction: { id } },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { event_type: "step.start", index, step: start },
        ...deltas.map((delta) => ({ event_type: "step.delta", index, delta })),
        { event_type: "step.stop", index },
      ]),
      { event_type: "interaction.completed", interaction: { id, status } },
    ],
  };
}

function bedrock({ text, reasoning, calls }: Turn): Reply {
  const blocks: Block[] = [
    ...given(reasoning, {
      whole: { reasoningContent: { reasoningText: { text: reasoning } } },
      deltas: piecesOf(reasoning).map((piece) => ({
        reasoningContent: { text: piece },
      })),
    }),
    ...given(text, {
      whole: { text },
      deltas: piecesOf(text).map((piece) => ({ text: piece })),
    }),
    ...calls.map(({ id: toolUseId, name, json, input }) => ({
      whole: { toolUse: { toolUseId, name, input } },
      start: { toolUse: { toolUseId, name } },
      deltas: piecesOf(json).map((piece) => ({ toolUse: { input: piece } })),
    })),
  ];
  const stopReason = calls.length > 0 ? "tool_use" : "end_turn";
  return {
    whole: {
      output: { message: { role: "assistant", content: wholes(blocks) } },
      stopReason,
    },
    events: [
      { messageStart: { role: "assistant" } },
      ...blocks.flatMap(({ start, deltas }, contentBlockIndex) => [
        ...(start ? [{ contentBlockStart: { contentBlockIndex, start } }] : []),
        ...deltas.map((delta) => ({
          contentBlockDelta: { contentBlockIndex, delta },
        })),
        { contentBlockStop: { contentBlockIndex } },
      ]),
      { messageStop: { stopReason } },
    ],
  };
}

export const REPLIES = {
  openai,
  "openai-responses": responses,
  anthropic,
  gemini,
  "gemini-interactions": interactions,
  bedrock,
};
