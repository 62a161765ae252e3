import { REPLIES } from "./replies.js";

export type ChatProvider =
  | "openai"
  | "openai-responses"
  | "anthropic"
  | "gemini"
  | "gemini-interactions"
  | "bedrock";

export interface ScriptedCall {
  name: string;
  /** `{}` by default. */
  arguments?: object | undefined;
  /** By default `call_1`, `call_2` and so on, through the whole script. */
  id?: string | undefined;
}

/** One reply of the model. */
export interface ScriptedTurn {
  text?: string | undefined;
  calls?: readonly ScriptedCall[] | undefined;
  reasoning?: string | undefined;
}

/** In the provider's own shape, so its values are `any`. */
export type RequestBody = Record<string, PropertyDescriptor["value"]>;

export interface ScriptedClient {
  (body: RequestBody, options: { stream: boolean }): Promise<unknown>;
  /** The body of each request so far. */
  readonly requests: RequestBody[];
}

/**
 * A `client` for `run` that plays the model. It answers each request with the
 * next turn, streamed or whole as asked. An `Error` in the script is thrown.
 *
 * @example
 * const client = scriptedClient("openai", [
 *   { calls: [{ name: "add", arguments: { a: 1, b: 2 } }] },
 *   { text: "Three." },
 * ]);
 */
export function scriptedClient(
  provider: ChatProvider,
  turns: readonly (ScriptedTurn | Error)[],
): ScriptedClient {
  if (!Object.hasOwn(REPLIES, provider)) {
    const known = Object.keys(REPLIES).join(", ");
    throw new Error(
      `There is no chat provider "${provider}". Use one of ${known}.`,
    );
  }
  const requests: RequestBody[] = [];
  let callCount = 0;

  async function send(body: RequestBody, { stream }: { stream: boolean }) {
    const number = requests.push(body);
    const turn = turns[number - 1];
    if (!turn) throw new Error(`The script has no turn for request ${number}.`);
    // Not `instanceof`, since Jest has an `Error` class of its own.
    if ("message" in turn) throw turn;
    const calls = (turn.calls ?? []).map(
      ({ id, name, arguments: args = {} }) => {
        const json = JSON.stringify(args);
        callCount++;
        return {
          id: id ?? `call_${callCount}`,
          name,
          json,
          input: JSON.parse(json),
        };
      },
    );
    const { text = "", reasoning = "" } = turn;
    const { whole, events } = REPLIES[provider]({
      id: `response_${number}`,
      text,
      reasoning,
      calls,
    });
    return stream ? streamOf(events) : whole;
  }

  return Object.assign(send, { requests });
}

async function* streamOf(events: object[]): AsyncGenerator<object> {
  yield* events;
}
