import {
  scriptedClient,
  type RequestBody,
  type ScriptedTurn,
} from "toolwright/testing";
import type { Reply } from "@/tools/reply";

const call = (name: string, args: object) => ({
  calls: [{ name, arguments: args }],
});
const reply = (answer: Reply) => ({ text: JSON.stringify(answer) });

/** Whatever it is asked, it books a room for six, tomorrow at two. */
function nextTurn({ messages }: RequestBody): ScriptedTurn {
  const history: { role: string; content: string }[] = messages;
  const results = history
    .slice(history.findLastIndex(({ role }) => role === "user"))
    .filter(({ role }) => role === "tool")
    .map(({ content }) => content);
  if (results.at(-1)?.startsWith("Error"))
    return reply({ message: "All right, nothing is booked." });

  const [startsAt, rooms, booked] = results;
  if (!startsAt) return call("local_time", { inDays: 1, time: "14:00" });
  if (!rooms) return call("find_rooms", { people: 6, startsAt });
  const [room] = JSON.parse(rooms);
  if (!room) return reply({ message: "No room for six is free then." });
  if (!booked) return call("book_room", { room: room.name, startsAt });
  const { problem, booking } = JSON.parse(booked);
  if (problem) return reply({ message: problem });
  return reply({
    message: `${room.name} is yours. It is on floor ${room.floor} and seats ${room.seats}.`,
    booking: {
      room: booking.room,
      startsAt: booking.startsAt,
      endsAt: booking.endsAt,
    },
  });
}

/** Plays the model when there is no API key. */
export const scriptedModel = (
  body: RequestBody,
  options: { stream: boolean },
) => scriptedClient("openai", [nextTurn(body)])(body, options);
