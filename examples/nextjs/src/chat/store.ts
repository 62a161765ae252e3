import "server-only";
import { eq, not } from "drizzle-orm";
import { database } from "@/db";
import { chats } from "@/db/schema";
import type { User } from "@/session";

export type Chat = typeof chats.$inferSelect;

/** What the page shows, which leaves out the model's history. */
export async function viewChat(user: User | undefined) {
  const empty = { entries: [], pending: [] };
  if (!user) return empty;
  const db = await database();
  const [chat] = await db
    .select({ entries: chats.entries, pending: chats.pending })
    .from(chats)
    .where(eq(chats.userId, user.id));
  return chat ?? empty;
}

/** Gives the chat to one request at a time, so that two clicks cannot book twice. */
export async function lockChat(user: User): Promise<Chat | undefined> {
  const db = await database();
  const [chat] = await db
    .insert(chats)
    .values({ userId: user.id, running: true })
    .onConflictDoUpdate({
      target: chats.userId,
      set: { running: true },
      setWhere: not(chats.running),
    })
    .returning();
  return chat;
}

export async function saveAndUnlock(chat: Chat) {
  const db = await database();
  await db
    .update(chats)
    .set({ ...chat, running: false })
    .where(eq(chats.userId, chat.userId));
}
