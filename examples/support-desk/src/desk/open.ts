import { readFile } from "node:fs/promises";
import { PGlite } from "@electric-sql/pglite";
import type { Session } from "./agents.js";
import { Billing } from "./billing.js";
import { Db } from "./db.js";
import type { AgentId } from "./values.js";

export interface Desk {
  db: Db;
  billing: Billing;
  session: Session;
}

/** A new database in memory, holding the sample data. */
export async function createDatabase(): Promise<PGlite> {
  const postgres = await PGlite.create();
  for (const file of ["schema.sql", "seed.sql"]) {
    await postgres.exec(await readFile(new URL(file, import.meta.url), "utf8"));
  }
  return postgres;
}

/** The desk as the front-line agent sees it. */
export function openDesk(postgres: PGlite): Desk {
  const db = new Db(postgres);
  const session = { agentId: "frontline" as AgentId };
  return { db, billing: new Billing(db), session };
}
