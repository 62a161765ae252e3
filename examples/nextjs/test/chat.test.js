import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { scriptedClient } from "toolwright/testing";
import { launchChromium, serveModel, startApp } from "./support.js";

const [browser, app] = await Promise.all([launchChromium(), startApp()]);
after(() => Promise.all([browser.close(), app.stop()]));

/** Each page is a new user. A time zone of its own keeps its bookings apart. */
async function visit(t, url, timezoneId) {
  const page = await browser.newPage({ baseURL: url, timezoneId });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  t.after(() => assert.deepEqual(errors, []));
  await page.goto("/", { waitUntil: "networkidle" });
  await page.getByLabel("Message").fill("A room for six, tomorrow at two");
  await page.getByRole("button", { name: "Send" }).click();
  return page;
}

const click = (page, name) => page.getByRole("button", { name }).click();

test("streams progress, keeps the approval across a reload, and books", async (t) => {
  const page = await visit(t, app.url, "Asia/Tokyo");
  await page.getByText(/Finding a room for 6: floor \d of 3/).waitFor();
  await page.getByText("Book Cedar?").waitFor();

  await page.reload({ waitUntil: "networkidle" });
  await click(page, "Approve");

  // Two o'clock in Tokyo, which only the browser could have worked out.
  await page
    .getByLabel("Booking")
    .getByText(/14:00\s?–\s?15:00/)
    .waitFor();
  await page.getByText("Cedar is yours.").waitFor();
});

test("books nothing when the user declines", async (t) => {
  const page = await visit(t, app.url, "America/Lima");
  await click(page, "Decline");
  await page.getByText("nothing is booked").waitFor();

  const next = await visit(t, app.url, "America/Lima");
  await next.getByText("Book Cedar?").waitFor();
});

test("an approval works once, and only for its user", async () => {
  const [user, stranger] = await Promise.all([
    browser.newContext(),
    browser.newContext(),
  ]);
  const post = ({ request }, data) =>
    request.post(`${app.url}/api/chat`, { data });
  const status = async (who, data) => (await post(who, data)).status();
  const nextPending = async (data) => {
    const lines = (await (await post(user, data)).text()).trim().split("\n");
    return JSON.parse(lines.at(-1)).pending[0];
  };
  const clock = await nextPending({ text: "A room, please" });
  const external = { [clock.id]: "2100-01-01T09:00:00Z" };
  const booking = await nextPending({ approvals: {}, external });
  const approval = { approvals: { [booking.id]: true }, external: {} };

  assert.equal(booking.label, "Booking Cedar");
  assert.equal(await status(stranger, approval), 409);
  assert.equal(await status(user, { ...approval, messages: [] }), 400);
  const twice = await Promise.all([
    status(user, approval),
    status(user, approval),
  ]);
  assert.deepEqual(twice.sort(), [200, 409]);
});

test("with a key it uses the SDK, which is sent no hidden column", async (t) => {
  const startsAt = "2100-01-01T09:00:00Z";
  const script = scriptedClient("openai", [
    { calls: [{ name: "find_rooms", arguments: { people: 2, startsAt } }] },
    { calls: [{ name: "book_room", arguments: { room: "Alder", startsAt } }] },
    { text: '{"message":"Done."}' },
  ]);
  const model = await serveModel(script);
  t.after(model.stop);
  const keyed = await startApp({
    OPENAI_API_KEY: "test",
    OPENAI_BASE_URL: model.url,
    OPENAI_MODEL: "test",
  });
  t.after(keyed.stop);

  const page = await visit(t, keyed.url, "UTC");
  await click(page, "Approve");
  await page.getByText("Done.").waitFor();

  const [rooms, booked] = script.requests[2].messages
    .filter(({ role }) => role === "tool")
    .map(({ content }) => JSON.parse(content));
  assert.deepEqual(rooms[0], { name: "Alder", floor: 1, seats: 4 });
  assert.deepEqual(booked.booking, {
    id: 1,
    room: "Alder",
    startsAt: "2100-01-01T09:00:00.000Z",
    endsAt: "2100-01-01T10:00:00.000Z",
  });
});

test("the browser's code has the parser, but no tool and no catalog", () => {
  const code = readdirSync(".next/static/chunks")
    .map((name) => readFileSync(`.next/static/chunks/${name}`, "utf8"))
    .join();
  assert.ok(code.includes("Must be in the future"));
  for (const text of [
    "door_code",
    "The room is taken",
    "Book a room for the user",
  ])
    assert.ok(!code.includes(text), text);
});
