import { parse as jsonriver } from "jsonriver";
import { z } from "zod";
import { BIN, booking, OUT, Project, range, toolFiles } from "./projects.js";
import { piecesOf, preview, STREAMS } from "./streams.js";
import { race, type Row } from "./timing.js";

const zodBooking = z.strictObject({
  guest: z.string(),
  nights: z.int().min(1).optional(),
  board: z.enum(["room0", "half", "full"]),
  rooms: z.array(
    z.strictObject({
      code0: z.string(),
      rate: z.number(),
      extras: z.array(z.string()).optional(),
    }),
  ),
  deposit: z.discriminatedUnion("by", [
    z.strictObject({ by: z.literal("card"), token: z.string() }),
    z.strictObject({ by: z.literal("transfer"), reference: z.string() }),
  ]),
});

const zodSearch = z.strictObject({
  text1: z.string().max(200),
  between: z.strictObject({ from: z.string(), to: z.string() }).optional(),
  sort: z.array(
    z.strictObject({
      field: z.enum(["price", "distance", "stars1"]),
      descending: z.boolean().optional(),
    }),
  ),
  near: z.tuple([z.number(), z.number()]).nullable(),
});

const zodChange = z.strictObject({
  id: z.string(),
  note2: z.string().nullable().optional(),
  labels: z.record(z.string(), z.string()).optional(),
  contact: z
    .strictObject({ email: z.string(), phones2: z.array(z.string()) })
    .optional(),
});

const search = {
  text1: "quiet, near a station",
  between: { from: "May", to: "June" },
  sort: [{ field: "distance" }, { field: "price", descending: true }],
  near: [52.1, 4.3],
};
const change = {
  id: "g1",
  note2: null,
  labels: { tier: "gold", source: "web", desk: "north" },
  contact: { email: "desk@example.com", phones2: ["1"] },
};

export async function* parsingRows(): AsyncGenerator<Row> {
  const project = new Project({
    ...toolFiles(10),
    "entry.ts": `export * from "./${OUT}/index.js";\nexport * from "./${OUT}/openai.js";`,
  });
  project.node(BIN);
  const { parseArguments, createAccumulator } = await project.load("entry.ts");

  const samples: [string, string, object, z.ZodType, number][] = [
    ["small", "book0", booking(2), zodBooking, 200_000],
    ["large", "book0", booking(200), zodBooking, 3000],
    ["a tuple and enums", "search1", search, zodSearch, 200_000],
    ["a patch and a record", "change2", change, zodChange, 200_000],
  ];
  for (const [size, name, value, schema, count] of samples) {
    const text = JSON.stringify(value);
    const values = range(64).map(() => JSON.parse(text) as unknown);
    const repeat = (isValid: (i: number) => unknown) => () => {
      for (let i = 0; i < count; i++)
        if (!isValid(i & 63)) throw new Error(`${name} refused valid input`);
    };
    yield race(`Parsed arguments, ${size}, against zod`, {
      ours: repeat((i) => parseArguments(name, values[i]).ok),
      peer: repeat((i) => schema.safeParse(values[i]).success),
      count,
      target: 2,
    });
    yield race(`JSON text, ${size}, against bare \`JSON.parse\``, {
      ours: repeat(() => parseArguments(name, text).ok),
      peer: repeat(() => JSON.parse(text)),
      count,
      target: 0.85,
    });
  }

  const pieces = piecesOf(booking(20_000));
  const events = STREAMS.openai!("book0", pieces);
  yield race("Streamed previews, 1 MB in 16-byte pieces, against jsonriver", {
    ours: () => preview({ createAccumulator }, events, 20_000),
    async peer() {
      const stream = (async function* () {
        yield* pieces;
      })();
      for await (const _ of jsonriver(stream));
    },
    target: 2,
  });
}
