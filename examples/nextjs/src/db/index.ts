import "server-only";
import { PGlite } from "@electric-sql/pglite";
import { drizzle } from "drizzle-orm/pglite";

const SETUP = `
  create table rooms (
    name text primary key,
    floor integer not null,
    seats integer not null,
    door_code text not null
  );
  create table bookings (
    id serial primary key,
    room text not null references rooms,
    user_id text not null,
    starts_at timestamptz not null,
    ends_at timestamptz not null
  );
  create table chats (
    user_id text primary key,
    messages jsonb not null default '[]',
    entries jsonb not null default '[]',
    pending jsonb not null default '[]',
    running boolean not null default false
  );
  insert into rooms values
    ('Alder', 1, 4, 'door-4821'),
    ('Birch', 1, 12, 'door-9034'),
    ('Cedar', 2, 6, 'door-1177'),
    ('Maple', 3, 8, 'door-6502');
`;

async function open() {
  const client = new PGlite();
  await client.exec(SETUP);
  return drizzle(client);
}

// Next.js loads a module anew for pages, for routes and after each edit.
const shared = globalThis as { database?: ReturnType<typeof open> };

/** Postgres in memory, which starts afresh with the server. */
export const database = () => (shared.database ??= open());
