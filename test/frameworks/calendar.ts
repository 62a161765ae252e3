/** The tools that every framework is tried with. */
export const CALENDAR = `
import { content } from "./generated/tools/index.js";

/** @context */
export interface Log {
  push(line: string): unknown;
}

interface Guest {
  name: string;
  /** @hidden */
  passwordHash: string;
}

interface Booking {
  until: Date;
  fee: bigint;
  link: URL;
  rooms: Set<string>;
  seats: Map<string, number>;
  pin: Uint8Array;
  note: string | undefined;
}

/** Book a call.
 * @tool
 * @idempotent */
export function book(at: Date, minutes = 30, fee?: bigint): Booking {
  return {
    until: new Date(+at + minutes * 60_000),
    fee: fee ?? 0n,
    link: new URL("https://example.com/call"),
    rooms: new Set(["blue"]),
    seats: new Map([["blue", 4]]),
    pin: new Uint8Array([1, 2]),
    note: undefined,
  };
}

/** List guests.
 * @tool
 * @readonly
 * @group lookup */
export function guests(count = 1): Guest[] {
  return Array.from({ length: count }, () => ({ name: "A", passwordHash: "secret" }));
}

/** Find a guest.
 * @tool
 * @readonly */
export function find(name: string): Guest | undefined {
  return name === "A" ? { name, passwordHash: "secret" } : undefined;
}

/** Cancel a call.
 * @tool
 * @destructive
 * @approval */
export function cancel(log: Log, id: number): void {
  log.push("cancelled " + id);
}

/** Save notes.
 * @tool
 * @defer */
export async function save(log: Log, notes: Record<string, unknown>): Promise<void> {
  log.push("saving");
  await new Promise((resolve) => setTimeout(resolve, 5));
  log.push("saved " + Object.keys(notes));
}

/** Wait for a guest.
 * @tool */
export function wait(log: Log, signal: AbortSignal): Promise<void> {
  log.push("waiting");
  return new Promise(() => signal.addEventListener("abort", () => log.push("stopped")));
}

/** Sync the calendar.
 * @tool */
export function sync(): number {
  throw new Error("postgres://app:secret@db.example.com");
}

/** Draw the week.
 * @tool */
export function chart() {
  return content(
    "Your week",
    { type: "image", mediaType: "image/png", data: new Uint8Array([1, 2]) },
    { type: "file", title: "week 1.pdf", mediaType: "application/pdf", data: "AQI=" },
  );
}
`;

export const AT = "2027-01-05T10:00:00Z";

/** What `book` returns for five minutes from `AT`, once serialised. */
export const BOOKED = {
  until: "2027-01-05T10:05:00.000Z",
  fee: "7",
  link: "https://example.com/call",
  rooms: ["blue"],
  seats: { blue: 4 },
  pin: "AQI=",
};
