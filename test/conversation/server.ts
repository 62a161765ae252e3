import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { demand, SIGNATURE } from "./wires/common.js";

const NAME = /^[\w-]{1,64}$/;

/** Refuses what the real APIs are documented to refuse. */
function check({ tools, choice, entries }) {
  demand(tools?.length !== 0, "an empty list of tools");
  demand(tools || !choice, "a choice without tools");
  for (const { name, schema } of tools ?? []) {
    demand(NAME.test(name), `the tool name ${name}`);
    demand(
      tools.filter((tool) => tool.name === name).length === 1,
      `two of ${name}`,
    );
    demand(
      schema.type === "object" &&
        !schema.anyOf &&
        !schema.oneOf &&
        !schema.allOf,
      `the schema of ${name}`,
    );
  }
  const seen = new Set();
  const open = new Set();
  let signed = false;
  for (const { prompt, text, signature, call, result } of entries) {
    if (call) {
      demand(signed, "a dropped signature");
      demand(call.id && !seen.has(call.id), `the id ${call.id}`);
      demand(NAME.test(call.name), `a call named ${call.name}`);
      demand(
        call.input?.constructor === Object,
        "arguments that are no object",
      );
      seen.add(call.id);
      open.add(call.id);
    } else if (result) {
      demand(open.delete(result.id), "a result without its call");
      demand(result.text.length > 0, "a blank result");
    } else {
      demand(open.size === 0, "an unanswered call");
      demand((prompt ?? text)?.trim() !== "", "blank text");
    }
    signed = signature === SIGNATURE || (signed && !result && !prompt);
  }
  demand(open.size === 0, "an unanswered call");
}

/**
 * Plays a provider on loopback until the test ends. A reply's `fault` is
 * "status" (a 400), "drop" (the stream ends early), "reset" or "hang".
 */
export async function serve(wire, replies) {
  const requests = [];
  const histories = new Map();
  const hungUp = [];

  async function answer(request, response) {
    const body = await json(request);
    const reply = {
      id: `response_${requests.length}`,
      ...replies[requests.length],
    };
    let history = [];
    const kept = {
      extend: (id, input) =>
        (history = [...(histories.get(id) ?? []), ...input]),
    };
    try {
      const view = wire.read(body, kept);
      check(view);
      demand(reply.calls, "one request too many");
      requests.push({ ...view, body });
      demand(reply.fault !== "status", "a scripted failure");
    } catch ({ message }) {
      response.writeHead(400, {
        "content-type": "application/json",
        "x-amzn-errortype": "ValidationException",
      });
      return response.end(JSON.stringify({ message, error: { message } }));
    }
    const whole = wire.whole(reply);
    histories.set(
      body.conversation ?? reply.id,
      history.concat(whole.steps ?? whole.output ?? []),
    );
    if (reply.fault === "hang") hungUp.push(once(response, "close"));
    if (!body.stream && !/stream/i.test(request.url)) {
      if (reply.fault === "hang") return reply.onHang();
      response.writeHead(200, { "content-type": "application/json" });
      return response.end(JSON.stringify(whole));
    }
    const events = wire.events(reply);
    const frames = [...events.body, ...(reply.fault ? [] : events.ending)].map(
      wire.frame,
    );
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const frame of frames)
      await new Promise((done) => response.write(frame, done));
    if (reply.fault === "reset") response.destroy(new Error("reset"));
    else if (reply.fault !== "hang") response.end();
  }

  const server = (wire.http2 ? http2 : http).createServer(answer);
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const client = wire.client(`http://127.0.0.1:${server.address().port}`);
  return { client, requests, hungUp };
}
