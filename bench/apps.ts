// Applications as teams have them: an ORM, a validator, inferred return types,
// vendors' SDKs, and hundreds of files that have nothing to do with the tools.
import { Project, range } from "./projects.js";

export interface App {
  project: Project;
  /** A tool file's path, and its text after a number of edits to one tool. */
  toolFile: string;
  edited(count: number): string;
}

const TABLES = 12;
const FEATURES = 500;

/** No tool depends on it. */
export const UNRELATED_FILE = "src/features/feature7.ts";

const VENDORS = `import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntimeClient } from "@aws-sdk/client-bedrock-runtime";
import OpenAI from "openai";
export const openai = new OpenAI();
export const others = [new Anthropic(), new BedrockRuntimeClient()];
export async function track(event: string): Promise<void> { console.log(event); }
`;

const feature = (i: number): string => `import { z } from "zod";
import { openai } from "../vendors.js";
${i % 20 ? `import { Form${i - 1} } from "./feature${i - 1}.js";\nexport const earlier = Form${i - 1}.keyof();` : ""}
export const Form${i} = z.object({ title: z.string().min(1), step${i}: z.number().int(), tags: z.array(z.string()).default([]) });
export async function summarise${i}(body: unknown) {
  const form = Form${i}.extend({ locale: z.enum(["en", "pt"]) }).parse(body);
  const reply = await openai.chat.completions.create({ model: "small", messages: [{ role: "user", content: form.title }] });
  return { tags: form.tags.map((tag) => tag.trim()), text: reply.choices[0]?.message.content ?? "" };
}
`;

function app(
  shared: Record<string, string>,
  service: (table: number, parameter: string) => string,
): App {
  const project = new Project({
    ...shared,
    "src/vendors.ts": VENDORS,
    ...Object.fromEntries([
      ...range(TABLES).map((i) => [`src/tools/shelf${i}.ts`, service(i, "id")]),
      ...range(FEATURES).map((i) => [
        `src/features/feature${i}.ts`,
        feature(i),
      ]),
    ]),
  });
  return {
    project,
    toolFile: "src/tools/shelf3.ts",
    edited: (count) => service(3, `id${count}`),
  };
}

export function drizzleApp(): App {
  const table = (i: number) => `export const shelf${i} = pgTable("shelf${i}", {
  id: serial().primaryKey(), title: text().notNull(), copies: integer().notNull().default(1), lentOn: timestamp(),
});\n`;
  const shared = {
    "src/schema.ts": `import { integer, pgTable, serial, text, timestamp } from "drizzle-orm/pg-core";\n${range(TABLES).map(table).join("")}`,
    "src/db.ts": `import { drizzle } from "drizzle-orm/pglite";\nimport * as schema from "./schema.js";\nexport const db = drizzle({ schema });\n`,
  };
  return app(
    shared,
    (i, id) => `import { eq, ilike } from "drizzle-orm";
import { z } from "zod";
import { db } from "../db.js";
import { shelf${i} as shelf } from "../schema.js";
import { track } from "../vendors.js";
export const NewBook = z.object({ title: z.string().max(200), copies: z.number().int().min(1).optional() });
/** Adds a book. @tool */
export async function addBook${i}(book: z.infer<typeof NewBook>) { await track("add"); return db.insert(shelf).values(book).returning(); }
/** Searches by title. @tool */
export function searchBooks${i}(words: string) { return db.select({ id: shelf.id, title: shelf.title }).from(shelf).where(ilike(shelf.title, words)); }
/** Gives one book. @tool */
export function getBook${i}(${id}: number) { return db.query.shelf${i}.findFirst({ where: eq(shelf.id, ${id}) }); }
`,
  );
}

/** The reader was not tuned on this one. */
export function kyselyApp(): App {
  const shared = {
    "src/db.ts": `import type { Generated, Kysely } from "kysely";
interface Shelf { id: Generated<number>; title: string; copies: number; lentOn: Date | null }
export interface Database { ${range(TABLES)
      .map((i) => `shelf${i}: Shelf;`)
      .join(" ")} }
export declare const db: Kysely<Database>;
`,
  };
  return app(
    shared,
    (i, id) => `import type { Insertable } from "kysely";
import { db, type Database } from "../db.js";
import { track } from "../vendors.js";
export class Shelf${i}Service {
  private readonly db = db;
  /** Adds a book. @tool addBook${i} */
  async add(book: Insertable<Database["shelf${i}"]>) { await track("add"); return this.db.insertInto("shelf${i}").values(book).returningAll().execute(); }
  /** Searches by title. @tool searchBooks${i} */
  search(words: string) { return this.db.selectFrom("shelf${i}").select(["id", "title"]).where("title", "ilike", words).execute(); }
  /** Gives one book. @tool getBook${i} */
  get(${id}: number) { return this.db.selectFrom("shelf${i}").selectAll().where("id", "=", ${id}).executeTakeFirst(); }
}
`,
  );
}
