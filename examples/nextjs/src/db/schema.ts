import {
  boolean,
  integer,
  jsonb,
  pgTable,
  serial,
  text,
  timestamp,
} from "drizzle-orm/pg-core";
import type OpenAI from "openai";
import type { Entry, Pending } from "@/chat/protocol";

export const rooms = pgTable("rooms", {
  name: text().primaryKey(),
  floor: integer().notNull(),
  seats: integer().notNull(),
  /** @hidden */
  doorCode: text("door_code").notNull(),
});

export const bookings = pgTable("bookings", {
  id: serial().primaryKey(),
  room: text()
    .notNull()
    .references(() => rooms.name),
  /** @hidden */
  userId: text("user_id").notNull(),
  startsAt: timestamp("starts_at", { withTimezone: true }).notNull(),
  endsAt: timestamp("ends_at", { withTimezone: true }).notNull(),
});

export const chats = pgTable("chats", {
  userId: text("user_id").primaryKey(),
  /** The model's history. It decides which calls run, so it never leaves the server. */
  messages: jsonb()
    .$type<OpenAI.ChatCompletionMessageParam[]>()
    .notNull()
    .default([]),
  entries: jsonb().$type<Entry[]>().notNull().default([]),
  pending: jsonb().$type<Pending[]>().notNull().default([]),
  running: boolean().notNull().default(false),
});
