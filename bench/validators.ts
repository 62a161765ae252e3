import { BIN, booking, OUT, Project } from "./projects.js";
import { race, type Row } from "./timing.js";

const TOOLS = `
import { z } from "zod";

export const Booking = z.object({
  guest: z.string().min(1).max(80),
  nights: z.int().min(1).default(1),
  board: z.enum(["room0", "half", "full"]),
  rooms: z.array(
    z.object({
      code0: z.string().max(20),
      rate: z.number().min(0),
      extras: z.array(z.string()).optional(),
    }),
  ),
  deposit: z.discriminatedUnion("by", [
    z.object({ by: z.literal("card"), token: z.string() }),
    z.object({ by: z.literal("transfer"), reference: z.string() }),
  ]),
});

/** Books a stay. @tool */
export const book = (booking: z.infer<typeof Booking>) => booking.guest;
`;

/** What it costs to decode a call before its own schema runs. */
export async function* validatorRows(): AsyncGenerator<Row> {
  const project = new Project({
    "src/tools.ts": TOOLS,
    "entry.ts": `export * from "./${OUT}/index.js";\nexport * from "./src/tools.js";`,
  });
  project.node(BIN);
  const { parseArguments, Booking } = await project.load("entry.ts");

  for (const [size, rooms, count] of [
    ["small", 2, 100_000],
    ["large", 200, 2000],
  ] as const) {
    const text = JSON.stringify(booking(rooms));
    const repeat = (isValid: () => boolean) => () => {
      for (let i = 0; i < count; i++)
        if (!isValid()) throw new Error("A valid booking was refused.");
    };
    yield race(
      `A zod-typed call, ${size}, against \`safeParse\` and \`JSON.parse\``,
      {
        ours: repeat(() => parseArguments("book", text).ok),
        peer: repeat(() => Booking.safeParse(JSON.parse(text)).success),
        count,
        // At most one and a half times the peer's time.
        target: 0.67,
      },
    );
  }
}
