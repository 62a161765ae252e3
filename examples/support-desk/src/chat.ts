import Anthropic from "@anthropic-ai/sdk";
import { audit } from "./audit.js";
import { anthropicAssistant, chooseAssistant } from "./chat/assistants.js";
import { converse } from "./chat/converse.js";
import { SAMPLE_QUESTION, serveScript } from "./chat/script.js";
import { keyboardUser, scriptedUser } from "./chat/users.js";
import context, { choices, postgres } from "./context.js";

const desk = { context, choices, middleware: [audit] };

async function playScript() {
  console.log(
    "This chat is a script, played through the Anthropic SDK on loopback. The tools and the database are real.",
  );
  const script = await serveScript(process.stdout.isTTY ? 25 : 0);
  const client = new Anthropic({
    baseURL: script.url,
    apiKey: "none",
    authToken: null,
  });
  const user = scriptedUser(SAMPLE_QUESTION, "y");
  await converse(anthropicAssistant(client, "script"), user, desk);
  script.close();
}

const { assistant, notice } = chooseAssistant(process.env);
console.log(`\n== Support desk chat\n\n${notice}`);

if (!assistant) {
  await playScript();
} else if (process.stdin.isTTY) {
  console.log(`Try "${SAMPLE_QUESTION}" Ctrl-D leaves.`);
  await converse(assistant, keyboardUser(), desk);
} else {
  console.log(
    "There is no terminal, so this asks one question and approves nothing.",
  );
  await converse(assistant, scriptedUser(SAMPLE_QUESTION), desk);
}

await postgres.close();
