import { model } from "@/chat/model";
import { viewChat } from "@/chat/store";
import { currentUser } from "@/session";
import { Chat } from "./chat";

export default async function Page() {
  const saved = await viewChat(await currentUser());
  return (
    <main>
      <header>
        <h1>Rooms</h1>
        <p>{model}</p>
      </header>
      <Chat saved={saved} />
    </main>
  );
}
