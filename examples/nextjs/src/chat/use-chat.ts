import { useEffect, useEffectEvent, useRef, useState } from "react";
import { parseArguments } from "@/generated/tools/parse";
import type { localTime } from "@/tools/browser";
import {
  withEntry,
  type ChatRequest,
  type Entry,
  type Pending,
  type Update,
} from "./protocol";

export interface SavedChat {
  entries: Entry[];
  pending: Pending[];
}

/** The body of the `@external` tool. Only the browser knows its time zone. */
const localTimeHere: typeof localTime = ({ inDays, time }) => {
  const [hours, minutes] = time.split(":").map(Number);
  const date = new Date();
  date.setDate(date.getDate() + inDays);
  date.setHours(hours, minutes, 0, 0);
  return date;
};

function runHere(call: Pending) {
  const parsed = parseArguments("local_time", call.sentArguments);
  return parsed.ok ? localTimeHere(parsed.value) : null;
}

async function* post(request: ChatRequest): AsyncGenerator<Update> {
  const response = await fetch("/api/chat", {
    method: "POST",
    body: JSON.stringify(request),
  });
  if (!response.ok || !response.body) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; !(read = await reader.read()).done;) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}

export function useChat(saved: SavedChat) {
  const [entries, setEntries] = useState(saved.entries);
  const [pending, setPending] = useState(saved.pending);
  const [busy, setBusy] = useState(false);
  const show = (entry: Entry) => setEntries((shown) => withEntry(shown, entry));

  async function send(request: ChatRequest) {
    setBusy(true);
    setPending([]);
    try {
      for await (const update of post(request)) {
        if ("entry" in update) show(update.entry);
        else setPending(update.pending);
      }
    } catch (error) {
      show({
        id: "offline",
        kind: "error",
        text: `${(error as Error).message} Reload to catch up.`,
      });
    }
    setBusy(false);
  }

  /** A turn's calls run together, so they are settled together. */
  async function settle(approved: boolean) {
    const approvals: Record<string, boolean> = {};
    const external: Record<string, unknown> = {};
    for (const call of pending) {
      if (call.external) external[call.id] = runHere(call);
      else approvals[call.id] = approved;
    }
    await send({ approvals, external });
  }

  // Calls for the browser need no click, also after a reload.
  const settled = useRef<Pending[]>(null);
  const settleUnasked = useEffectEvent(() => settle(false));
  useEffect(() => {
    const isForBrowser =
      pending.length > 0 && pending.every((call) => call.external);
    if (busy || !isForBrowser || settled.current === pending) return;
    settled.current = pending;
    void settleUnasked();
  }, [pending, busy]);

  return {
    entries,
    toApprove: pending.filter((call) => !call.external),
    busy,
    send,
    settle,
  };
}
