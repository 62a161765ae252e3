import "server-only";
import { setTimeout } from "node:timers/promises";
import { and, eq, gt, gte, lt, notExists } from "drizzle-orm";
import type { z } from "zod";
import { database } from "@/db";
import { bookings, rooms } from "@/db/schema";
import type { User } from "@/session";
import type { NewBooking, RoomSearch } from "./schemas";

const FLOORS = [1, 2, 3];

const endOf = (startsAt: Date, minutes: number) =>
  new Date(startsAt.getTime() + minutes * 60_000);

const overlaps = (startsAt: Date, minutes: number) =>
  and(
    lt(bookings.startsAt, endOf(startsAt, minutes)),
    gt(bookings.endsAt, startsAt),
  );

/**
 * Find the rooms that are free and large enough, smallest first.
 * @tool find_rooms
 * @readonly
 * @label Finding a room for {people}
 */
export async function* findRooms({
  people,
  startsAt,
  minutes,
}: z.infer<typeof RoomSearch>) {
  const db = await database();
  const clash = db
    .select()
    .from(bookings)
    .where(and(eq(bookings.room, rooms.name), overlaps(startsAt, minutes)));
  const free = [];
  for (const floor of FLOORS) {
    yield { floor, floors: FLOORS.length };
    // Stands in for a slow service, so that there is progress to watch.
    await setTimeout(500);
    const found = await db
      .select()
      .from(rooms)
      .where(
        and(eq(rooms.floor, floor), gte(rooms.seats, people), notExists(clash)),
      );
    free.push(...found);
  }
  return free.sort((a, b) => a.seats - b.seats);
}

/**
 * Book a room for the user.
 * @tool book_room
 * @approval
 * @label Booking {room}
 */
export async function bookRoom(
  user: User,
  { room, startsAt, minutes }: z.infer<typeof NewBooking>,
) {
  const db = await database();
  return db.transaction(async (tx) => {
    // The lock makes two bookings of one room take turns.
    const [found] = await tx
      .select()
      .from(rooms)
      .where(eq(rooms.name, room))
      .for("update");
    if (!found) return { problem: "There is no such room." };
    const clash = and(eq(bookings.room, room), overlaps(startsAt, minutes));
    if (await tx.$count(bookings, clash))
      return { problem: "The room is taken." };
    const [booking] = await tx
      .insert(bookings)
      .values({
        room,
        userId: user.id,
        startsAt,
        endsAt: endOf(startsAt, minutes),
      })
      .returning();
    return { booking };
  });
}
