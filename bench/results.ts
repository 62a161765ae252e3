import fastJson from "fast-json-stringify";
import { BIN, OUT, Project, range } from "./projects.js";
import { race, type Row } from "./timing.js";

const SOURCE = `
interface Member {
  id: number;
  name: string;
  email: string;
  bio: string | null;
  isActive: boolean;
  /** @hidden */
  passwordHash: string;
  tags: string[];
  team: { id: number; name: string; /** @hidden */ apiKey: string };
}

/** Lists the members. @tool */
export function members(): Member[] {
  return [];
}`;

const serialise = fastJson({
  type: "array",
  items: {
    type: "object",
    properties: {
      id: { type: "number" },
      name: { type: "string" },
      email: { type: "string" },
      bio: { type: "string", nullable: true },
      isActive: { type: "boolean" },
      tags: { type: "array", items: { type: "string" } },
      team: {
        type: "object",
        properties: { id: { type: "number" }, name: { type: "string" } },
      },
    },
  },
});

const member = (id: number) => ({
  id,
  name: `Member ${id}`,
  email: `member${id}@example.com`,
  bio:
    id % 3
      ? `Has looked after the accounts of ${id} customers since May.`
      : null,
  isActive: id % 2 === 0,
  passwordHash: `hash-${id}`,
  tags: ["staff", `floor-${id % 7}`],
  team: { id: id % 10, name: `Team ${id % 10}`, apiKey: `key-${id}` },
});

export async function* resultRows(): AsyncGenerator<Row> {
  const project = new Project({
    "src/tools.ts": SOURCE,
    "entry.ts": `export * from "./${OUT}/openai.js";`,
  });
  project.node(BIN);
  const { formatResults } = await project.load("entry.ts");
  const limits = { maxResultLength: 10_000_000 };

  for (const size of [10, 10_000]) {
    // Parsed, as a database driver's strings are: they are not joined from pieces.
    const value = JSON.parse(JSON.stringify(range(size).map(member)));
    const results = [{ id: "1", name: "members", ok: true, value }];
    const ours = (): string => formatResults(results, limits)[0].content;
    const peer = (): string => serialise(value);
    if (ours() !== peer()) throw new Error("The two texts differ.");
    const count = 100_000 / size;
    // Both join strings lazily, so each text is measured as sending it would.
    const repeat = (write: () => string) => () => {
      for (let i = 0; i < count; i++) Buffer.byteLength(write());
    };
    yield race(
      `A result of ${size.toLocaleString("en")} rows with hidden fields, against fast-json-stringify`,
      { ours: repeat(ours), peer: repeat(peer), count, target: 1 },
    );
  }
}
