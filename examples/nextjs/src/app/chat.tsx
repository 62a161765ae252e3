"use client";

import { useSyncExternalStore } from "react";
import type { Entry, Pending } from "@/chat/protocol";
import { useChat, type SavedChat } from "@/chat/use-chat";

const SUGGESTION = "Book a room for six, tomorrow at two";

export function Chat({ saved }: { saved: SavedChat }) {
  const { entries, toApprove, busy, send, settle } = useChat(saved);
  return (
    <>
      <div className="scroller">
        <div role="log">
          {entries.length === 0 && (
            <div className="welcome">
              <h2>Need somewhere to meet?</h2>
              <button
                disabled={busy}
                onClick={() => send({ text: SUGGESTION })}
              >
                {SUGGESTION}
              </button>
            </div>
          )}
          {entries.map((entry) => (
            <Line key={entry.id} entry={entry} />
          ))}
          {toApprove.length > 0 && (
            <section className="card" aria-label="Approval">
              <small>Needs your approval</small>
              {toApprove.map((call) => (
                <Proposal key={call.id} call={call} />
              ))}
              <div className="actions">
                <button className="primary" onClick={() => settle(true)}>
                  Approve
                </button>
                <button onClick={() => settle(false)}>Decline</button>
              </div>
            </section>
          )}
        </div>
      </div>
      <form action={(form) => void send({ text: String(form.get("text")) })}>
        <input
          name="text"
          aria-label="Message"
          placeholder="Ask for a room…"
          autoComplete="off"
          maxLength={2000}
          required
        />
        <button className="primary" disabled={busy}>
          Send
        </button>
      </form>
    </>
  );
}

function Line({ entry }: { entry: Entry }) {
  const booking = entry.kind === "reply" && entry.booking;
  return (
    <>
      <p
        className={entry.kind}
        data-state={entry.kind === "step" ? entry.state : undefined}
      >
        {entry.text}
      </p>
      {booking && (
        <section className="card booked" aria-label="Booking">
          <small>Booked</small>
          <h2>{booking.room}</h2>
          <Period from={booking.startsAt} to={booking.endsAt} />
        </section>
      )}
    </>
  );
}

function Proposal({ call }: { call: Pending }) {
  if (call.name !== "book_room") return <h2>{call.label}</h2>;
  const { room, startsAt, minutes } = call.arguments;
  return (
    <>
      <h2>Book {room}?</h2>
      <Period from={startsAt} to={Date.parse(startsAt) + minutes * 60_000} />
    </>
  );
}

const FORMAT = new Intl.DateTimeFormat("en-GB", {
  dateStyle: "full",
  timeStyle: "short",
});
const subscribeToNothing = () => () => {};

/** Blank on the server, which does not know the reader's time zone. */
function Period({ from, to }: { from: string; to: string | number }) {
  const text = useSyncExternalStore(
    subscribeToNothing,
    () => FORMAT.formatRange(new Date(from), new Date(to)),
    () => "",
  );
  return <time>{text}</time>;
}
