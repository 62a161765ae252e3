import { advance } from "@/chat/advance";
import { ChatRequest, type Update } from "@/chat/protocol";
import { lockChat, saveAndUnlock } from "@/chat/store";
import { currentUser, signInAsGuest } from "@/session";

export async function POST(request: Request) {
  const { data } = ChatRequest.safeParse(
    await request.json().catch(() => null),
  );
  if (!data)
    return new Response("That is not a chat request.", { status: 400 });

  const user = (await currentUser()) ?? (await signInAsGuest());
  const chat = await lockChat(user);
  if (!chat)
    return new Response("The last request is still running.", { status: 409 });
  if (!("text" in data) && chat.pending.length === 0) {
    await saveAndUnlock(chat);
    return new Response("That was already decided.", { status: 409 });
  }

  // If the browser leaves, the run still finishes and is saved.
  let isOpen = true;
  const lines = new ReadableStream<string>({
    async start(stream) {
      const send = (update: Update) => {
        if (isOpen) stream.enqueue(`${JSON.stringify(update)}\n`);
      };
      await advance(user, chat, data, send);
      await saveAndUnlock(chat);
      send({ pending: chat.pending });
      if (isOpen) stream.close();
    },
    cancel() {
      isOpen = false;
    },
  });
  return new Response(lines.pipeThrough(new TextEncoderStream()), {
    headers: {
      "content-type": "application/x-ndjson",
      "cache-control": "no-transform",
    },
  });
}
