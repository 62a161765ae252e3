import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { chromium } from "playwright-core";

export const launchChromium = () =>
  chromium.launch({
    executablePath:
      process.env.CHROMIUM ??
      execSync("command -v chromium", { encoding: "utf8" }).trim(),
  });

/** Serves the built app on a free port. */
export function startApp(env = { OPENAI_API_KEY: "" }) {
  const next = spawn(
    process.execPath,
    ["node_modules/next/dist/bin/next", "start", "-H", "127.0.0.1", "-p", "0"],
    { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "inherit"] },
  );
  return new Promise((resolve, reject) => {
    next.on("exit", () => reject(new Error("`next start` ended.")));
    next.stdout.on("data", (output) => {
      const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(output) ?? [];
      if (url) resolve({ url, stop: () => next.kill() });
    });
  });
}

/** Serves a scripted client as OpenAI's streaming API. */
export async function serveModel(script) {
  const server = createServer(async (request, response) => {
    response.setHeader("content-type", "text/event-stream");
    for await (const chunk of await script(await json(request), {
      stream: true,
    }))
      response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    stop: () => server.close(),
  };
}
