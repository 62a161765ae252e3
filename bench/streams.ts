/** For each provider, the stream events of one call whose arguments come in these pieces. */
export const STREAMS: Record<
  string,
  (name: string, pieces: string[]) => object[]
> = {
  openai(name, pieces) {
    const chunk = (call: object) => ({
      choices: [{ index: 0, delta: { tool_calls: [{ index: 0, ...call }] } }],
    });
    return [
      chunk({ id: "a", function: { name } }),
      ...pieces.map((text) => chunk({ function: { arguments: text } })),
    ];
  },
  "openai-responses": (name, pieces) => [
    {
      type: "response.output_item.added",
      output_index: 0,
      item: { type: "function_call", call_id: "a", name, arguments: "" },
    },
    ...pieces.map((delta) => ({
      type: "response.function_call_arguments.delta",
      output_index: 0,
      delta,
    })),
  ],
  anthropic: (name, pieces) => [
    {
      type: "content_block_start",
      index: 0,
      content_block: { type: "tool_use", id: "a", name, input: {} },
    },
    ...pieces.map((partial_json) => ({
      type: "content_block_delta",
      index: 0,
      delta: { type: "input_json_delta", partial_json },
    })),
  ],
  // Gemini sends values by path, never JSON text.
  gemini(name, pieces) {
    const chunk = (functionCall: object) => ({
      candidates: [
        {
          content: {
            role: "model",
            parts: [{ functionCall: { ...functionCall, willContinue: true } }],
          },
        },
      ],
    });
    return [
      chunk({ name }),
      ...pieces.map((stringValue, i) =>
        chunk({
          partialArgs: [{ jsonPath: `$.rooms[${i}].code0`, stringValue }],
        }),
      ),
    ];
  },
  "gemini-interactions": (name, pieces) => [
    {
      event_type: "step.start",
      index: 0,
      step: { type: "function_call", id: "a", name, arguments: {} },
    },
    ...pieces.map((text) => ({
      event_type: "step.delta",
      index: 0,
      delta: { type: "arguments_delta", arguments: text },
    })),
  ],
  bedrock: (name, pieces) => [
    {
      contentBlockStart: {
        contentBlockIndex: 0,
        start: { toolUse: { toolUseId: "a", name } },
      },
    },
    ...pieces.map((input) => ({
      contentBlockDelta: {
        contentBlockIndex: 0,
        delta: { toolUse: { input } },
      },
    })),
  ],
};

interface Accumulating {
  createAccumulator(
    onEvent: (event: { partial?: { rooms?: unknown[] } }) => void,
  ): { push(event: object): void };
}

/** Plays events to a listener, and throws unless the preview came to hold the rooms. */
export function preview(
  { createAccumulator }: Accumulating,
  events: object[],
  rooms: number,
): void {
  let seen: unknown[] | undefined;
  const accumulator = createAccumulator(
    (event) => (seen = event.partial?.rooms),
  );
  for (const event of events) accumulator.push(event);
  if (!seen || seen.length < rooms)
    throw new Error("the preview is incomplete");
}

export const piecesOf = (value: object): string[] =>
  JSON.stringify(value).match(/.{1,16}/g)!;
