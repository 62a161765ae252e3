// All that passes between the browser and the server.
import { z } from "zod";
import type { PendingCall, Serialised } from "@/generated/tools";
import type { Reply } from "@/tools/reply";

/** The browser sends a message or settles calls by id. It never sends a call. */
export const ChatRequest = z.union([
  z.strictObject({ text: z.string().trim().min(1).max(2000) }),
  z.strictObject({
    approvals: z.record(z.string(), z.boolean()),
    external: z.record(z.string(), z.unknown()),
  }),
]);
export type ChatRequest = z.infer<typeof ChatRequest>;

export type Entry = { id: string; text: string } & (
  | { kind: "user" | "error" }
  | { kind: "step"; state: "running" | "done" | "failed" }
  | { kind: "reply"; booking?: Serialised<Reply["booking"]> }
);

export type Pending = Serialised<PendingCall>;

/** One line of the response. An entry replaces the earlier one with its id. */
export type Update = { entry: Entry } | { pending: Pending[] };

export function withEntry(entries: Entry[], entry: Entry): Entry[] {
  const at = entries.findIndex(({ id }) => id === entry.id);
  return at < 0 ? [...entries, entry] : entries.with(at, entry);
}
