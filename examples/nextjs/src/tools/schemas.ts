// The browser loads these through parse.ts, so they are apart from the server's code.
import { z } from "zod";

const Slot = z.object({
  startsAt: z.iso
    .datetime({ offset: true })
    .transform((text) => new Date(text))
    .refine((date) => date > new Date(), "Must be in the future"),
  minutes: z.int().min(15).max(240).default(60),
});

export const RoomSearch = Slot.extend({
  people: z.int().min(1).max(50).describe("How many need a seat"),
});

export const NewBooking = Slot.extend({
  room: z.string().describe("The room's name"),
});

export const LocalTime = z.object({
  inDays: z.int().min(0).max(365).describe("0 is today, 1 is tomorrow"),
  time: z.iso.time({ precision: -1 }).describe("As in 14:30"),
});
