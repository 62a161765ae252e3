// A whole scripted turn: the request with its catalog, three calls parsed and
// run, and a second request with their results. Neither side touches a network.
import assert from "node:assert/strict";
import { generateText, isStepCount, tool, type ToolSet } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { z } from "zod";
import { BIN, booking, OUT, Project, range } from "./projects.js";
import { race, type Row } from "./timing.js";

const ARGUMENTS = JSON.stringify(booking(2));
const IDS = ["a", "b", "c"];
const TURNS = 100;

const source = (i: number): string => `export interface Booking${i} {
  /** Who travels. */
  guest: string;
  /** @integer @minimum 1 */
  nights?: number;
  board: "room${i}" | "half" | "full";
  rooms: { code${i}: string; rate: number; extras?: string[] }[];
  deposit: { by: "card"; token: string } | { by: "transfer"; reference: string };
}
/** Books stay ${i}. @tool */
export function book${i}(booking: Booking${i}) { return { guest: booking.guest }; }
`;

const peerTool = (i: number) =>
  tool({
    description: `Books stay ${i}.`,
    inputSchema: z.strictObject({
      guest: z.string().describe("Who travels."),
      nights: z.int().min(1).optional(),
      board: z.enum([`room${i}`, "half", "full"]),
      rooms: z.array(
        z.strictObject({
          [`code${i}`]: z.string(),
          rate: z.number(),
          extras: z.array(z.string()).optional(),
        }),
      ),
      deposit: z.discriminatedUnion("by", [
        z.strictObject({ by: z.literal("card"), token: z.string() }),
        z.strictObject({ by: z.literal("transfer"), reference: z.string() }),
      ]),
    }),
    execute: ({ guest }) => ({ guest }),
  });

async function ourTurn(count: number): Promise<() => Promise<void>> {
  const project = new Project({
    "src/tools.ts": range(count).map(source).join(""),
  });
  project.node(BIN, "--providers", "anthropic");
  const { run } = await project.load(`${OUT}/anthropic.ts`);
  const client = async ({ messages }: { messages: unknown[] }) =>
    messages.length > 1
      ? { stop_reason: "end_turn", content: [{ type: "text", text: "Done." }] }
      : {
          stop_reason: "tool_use",
          content: IDS.map((id) => {
            const input = JSON.parse(ARGUMENTS);
            return { type: "tool_use", id, name: "book0", input };
          }),
        };
  const request = { messages: [{ role: "user", content: "Book it." }] };
  return async () => {
    const { text, results } = await run({ client, request });
    assert.ok(text === "Done." && results[2].ok);
  };
}

function peerTurn(count: number): () => Promise<void> {
  const tools: ToolSet = Object.fromEntries(
    range(count).map((i) => [`book${i}`, peerTool(i)]),
  );
  const reply = async ({ prompt }: { prompt: unknown[] }) => ({
    content:
      prompt.length > 1
        ? [{ type: "text", text: "Done." }]
        : IDS.map((toolCallId) => ({
            type: "tool-call",
            toolCallId,
            toolName: "book0",
            input: ARGUMENTS,
          })),
    finishReason: { unified: prompt.length > 1 ? "stop" : "tool-calls" },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  });
  const model = new MockLanguageModelV4({ doGenerate: reply as never });
  return async () => {
    const stopWhen = isStepCount(2);
    const { text, steps } = await generateText({
      model,
      prompt: "Book it.",
      tools,
      stopWhen,
    });
    assert.ok(text === "Done." && steps[0]!.toolResults.length === 3);
    // The mock would otherwise keep every request.
    model.doGenerateCalls.length = 0;
  };
}

const repeated = (turn: () => Promise<void>) => async () => {
  for (let i = 0; i < TURNS; i++) await turn();
};

export async function* turnRows(): AsyncGenerator<Row> {
  for (const count of [10, 128])
    yield await race(
      `A scripted turn, ${count} tools, against the AI SDK's generateText`,
      {
        ours: repeated(await ourTurn(count)),
        peer: repeated(peerTurn(count)),
        count: TURNS,
        target: 2,
      },
    );
}
