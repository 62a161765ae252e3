import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { fixture } from "./shop.js";

const forms = project(
  { "src/tools.ts": fixture("forms") },
  { noUnusedLocals: true },
);
await forms.generate("openai");
const { dispatch } = await forms.load();
const send = (name, args, options?) =>
  dispatch({ id: "c1", name, arguments: args }, options);

test("the output compiles", () => expect(forms.compile()).toBe(""));

test.each(["inferred", "delegating", "wrapped", "narrowed"])(
  "the generator %s gives away nothing hidden",
  async (name) => {
    const values = [];
    const onEvent = ({ type, value }) =>
      type === "progress" && values.push(value);
    const { output } = await send(name, { id: "a" }, { onEvent });
    expect([...values, output]).toEqual([{ name: "A" }, { name: "A" }]);
  },
);

test("@callId follows a function from its interface", async () => {
  expect((await send("pay", { cents: 5 })).value).toBe("c1 5");
  expect((await send("pay", { cents: 5, key: "mine" })).ok).toBe(false);
});

test.each([
  ["rate", {}, 3, true],
  ["rate", {}, null, true],
  ["rate", {}, 0, false],
  ["scroll", { to: "top" }, "anything", true],
])("%s takes %j and the external result %j: %s", async (name, args, c1, ok) => {
  const result = await send(name, args, { external: { c1 } });
  expect([result.ok, result.value]).toEqual([ok, c1 === 3 ? 3 : undefined]);
});

test("choices hold at any depth", async () => {
  const choices = { rooms: ["hall"] };
  const to = (room) => ({ from: "hall", steps: [{ to: [room] }] });
  expect((await send("move", to("hall"), { choices })).value).toBe(1);
  expect((await send("move", to("attic"), { choices })).error.issues).toEqual([
    { path: "steps[0].to[0]", message: expect.stringContaining('"hall"') },
  ]);
});

test("catalog.json marks choices and external tools, and diff reads them", () => {
  forms.write("before.json", forms.read("src/generated/tools/catalog.json"));
  expect(forms.cli("diff", "before.json").status).toBe(0);
  const older = forms.read("before.json").replaceAll("x-choices", "x-other");
  forms.write(
    "before.json",
    older.replaceAll('"external": true', '"external": false'),
  );
  const { status, output } = forms.cli("diff", "before.json");
  expect([status, output]).toEqual([
    1,
    expect.stringMatching(/@external` added[^]*@choices/),
  ]);
});

const MISTAKES = {
  "@callId is for a string": "function a(/** @callId */ key: number) {}",
  "@callId is for a parameter":
    "function b(args: { /** @callId */ key: string }) {}",
  "@callId names no parameter": ["@callId kye", "function c(key: string) {}"],
  "@choices is for strings":
    'function d(/** @choices teams */ team: "a" | "b") {}',
  "@choices needs one key":
    "function e(/** @choices red, green */ team: string) {}",
  "its code would never run": ["@external", "function f() {}"],
  "a declaration that has no code": "declare function g(): void;",
  "nothing here can give it context": [
    "@external",
    "declare function h(/** @context */ db: object): void;",
  ],
  "a generator that is not async": "function* i() { yield 1; }",
};

test("each mistake stops the build, and says what is wrong", async () => {
  const tools = Object.values(MISTAKES).map((mistake) => {
    const [code, tag = ""] = [mistake].flat().reverse();
    return `/** Does it.\n * @tool\n * ${tag} */\nexport ${code}\n`;
  });
  const { diagnostics } = await project({
    "src/tools.ts": tools.join(""),
  }).inspect();
  const errors = diagnostics
    .filter(({ severity }) => severity === "error")
    .toSorted((a, b) => a.at.line - b.at.line);
  expect(errors.map(({ message }) => message)).toEqual(
    Object.keys(MISTAKES).map((words) => expect.stringContaining(words)),
  );
});
