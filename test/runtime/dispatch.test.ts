import { getEventListeners } from "node:events";
import { setImmediate as tick } from "node:timers/promises";
import { afterEach, describe, expect, test, vi } from "vitest";
import {
  bindDispatch,
  bindDispatchAll,
  bindParse,
} from "../../templates/runtime/dispatch/core.js";
import { dispatchOrPause } from "../../templates/runtime/dispatch/pause.js";

const entry = (tags) => ({
  decode: (input, d) => ({ n: d.number(input?.n, "n") }),
  run: (args, { act }, { signal }) => act(signal, args),
  needs: ["act"],
  ...tags,
});
const table = new Map(
  Object.entries({
    write: entry({}),
    read: entry({ readonly: true, groups: ["lookup"] }),
    refund: entry({ approval: true }),
    slow_write: entry({ timeout: 50 }),
    slow_put: entry({ timeout: 50, idempotent: true }),
    slow_read: entry({ timeout: 50, readonly: true }),
  }),
);
const dispatch = bindDispatch(() => table);
const dispatchAll = bindDispatchAll(() => table);
const parseArguments = bindParse(table);

const call = (name, n = 0) => ({ id: `${n}`, name, arguments: { n } });
const send = (name, act, options?) =>
  dispatch(call(name), { context: { act }, ...options });
const sendAll = (names, act, options?) =>
  dispatchAll(names.map(call), { context: { act }, ...options });
const kinds = (results) => results.map(({ error }) => error?.kind ?? "ok");
const hang = () => new Promise(() => {});
const raise = (thrown) => () => {
  throw thrown;
};

afterEach(() => vi.useRealTimers());

describe("names", () => {
  test("lose the functions. prefix", async () => {
    const result = await send("functions.write", () => 1);
    expect(result).toEqual({ id: "0", name: "write", ok: true, output: 1 });
    expect(result.value).toBe(1);
    expect(parseArguments("functions.write", '{"n":1}').ok).toBe(true);
  });

  test("are suggested when near, and never inherited", async () => {
    expect((await send("refnud")).error.message).toContain('mean "refund"');
    expect(parseArguments("constructor", {}).error.kind).toBe("unknown_tool");
    const { message } = (await send("x".repeat(1e6))).error;
    expect(message.length).toBeLessThan(300);
  });

  test.each([[[]], [["lookups"]], ["read"], [null]])(
    "only: %j opens nothing",
    async (only) => {
      const results = await sendAll(["read", "write"], () => 1, { only });
      expect(kinds(results)).toEqual(["unknown_tool", "unknown_tool"]);
    },
  );

  test("outside only are never mentioned", async () => {
    const only = ["lookup"];
    const [near, read] = await sendAll(["refnud", "read"], () => 1, { only });
    expect(near.error.message).toMatch(/"refnud"\. Available: read\.$/);
    expect(read.ok).toBe(true);
  });
});

describe("failures", () => {
  const unreadable = new Proxy({}, { get: raise(new Error("secret")) });

  test.each([
    ["an error", new Error("secret")],
    ["a string", "secret"],
    ["undefined", undefined],
    ["a loosely exposed error", { expose: "yes", message: "secret" }],
    ["a proxy that throws", unreadable],
  ])("keep %s private", async (_, thrown) => {
    const { error } = await send("write", raise(thrown));
    expect(Object.is(error.cause, thrown)).toBe(true);
    expect({ ...error }).toEqual({
      kind: "failed",
      message: "The call failed.",
    });
  });

  test("show an exposed message", async () => {
    const thrown = Object.assign(new Error("No such order."), { expose: true });
    const { error } = await send("write", () => Promise.reject(thrown));
    expect(error.message).toBe("No such order.");
  });

  test("name missing context to the developer alone", async () => {
    const { error } = await dispatch(call("write"));
    expect(error.cause.message).toContain("write needs context.act");
    expect(error.message).toBe("The call failed.");
  });

  test("answer malformed and cut-off calls", async () => {
    const act = vi.fn<() => unknown>();
    const cut = { ...call("write"), truncated: true };
    const calls = [null, {}, unreadable, cut];
    const results = await dispatchAll(calls, { context: { act } });
    expect(kinds(results)).toEqual([
      "failed",
      "unknown_tool",
      "failed",
      "truncated",
    ]);
    expect(act).not.toHaveBeenCalled();
  });

  test.each([raise(new Error()), () => Promise.reject(new Error())])(
    "of a listener lose no result",
    async (onEvent) => {
      expect((await send("write", () => 1, { onEvent })).value).toBe(1);
    },
  );
});

describe("approval", () => {
  test.each([
    ["nobody", undefined],
    ["false", () => false],
    ["a truthy value", async () => "yes"],
    ["a throw", raise(new Error())],
  ])("by %s is a denial", async (_, approve) => {
    const act = vi.fn<() => unknown>();
    expect((await send("refund", act, { approve })).error.kind).toBe("denied");
    expect(act).not.toHaveBeenCalled();
  });

  test("sees parsed arguments, and only for valid calls", async () => {
    const approve = vi.fn<() => unknown>(() => true);
    const calls = ['{"n":"5"}', '{"n":[]}'].map((text) => ({
      ...call("refund"),
      arguments: text,
    }));
    const options = { context: { act: () => 1 }, approve };
    const parsed = { id: "0", name: "refund", arguments: { n: 5 } };
    expect(kinds(await dispatchAll(calls, options))).toEqual([
      "ok",
      "invalid_arguments",
    ]);
    expect(approve.mock.calls).toEqual([[parsed]]);
    const { context } = options;
    expect(
      await dispatchOrPause(table, [call("write"), ...calls], { context }),
    ).toEqual({
      pending: [{ ...parsed, label: "refund" }],
      decisions: { approvals: {}, external: {} },
    });
  });

  test("that comes after an abort runs nothing", async () => {
    const [control, act] = [new AbortController(), vi.fn<() => unknown>()];
    let grant;
    const approve = () => new Promise((resolve) => (grant = resolve));
    const result = send("refund", act, { approve, signal: control.signal });
    await tick();
    control.abort();
    expect((await result).error.kind).toBe("aborted");
    grant(true);
    await tick();
    expect(act).not.toHaveBeenCalled();
  });
});

describe("order", () => {
  test.each([
    [undefined, "(())()()(())"],
    [false, "()()()()()()"],
  ])("with parallel: %s", async (parallel, expected) => {
    let log = "";
    const act = async (_, { n }) => {
      log += "(";
      await tick();
      log += ")";
      return n;
    };
    const names = ["read", "read", "write", "write", "read", "read"];
    const results = await sendAll(names, act, { parallel });
    expect(log).toBe(expected);
    expect(results.map(({ value }) => value)).toEqual([0, 1, 2, 3, 4, 5]);
  });

  test.each([
    ["slow_write", "aborted", true],
    ["slow_put", "aborted", false],
    ["slow_read", "ok", false],
  ])("after %s times out, the next is %s", async (name, next, warned) => {
    vi.useFakeTimers();
    const signals = [];
    const act = (signal, { n }) => (signals.push(signal), n ? 1 : hang());
    const running = sendAll([name, "write"], act);
    await vi.advanceTimersByTimeAsync(50);
    const results = await running;
    expect(kinds(results)).toEqual(["timeout", next]);
    expect(/taken effect/.test(results[0].error.message)).toBe(warned);
    expect(signals[0].reason.name).toBe("TimeoutError");
  });

  test("an abort answers the running call and the rest", async () => {
    const control = new AbortController();
    const act = vi.fn<() => unknown>(hang);
    const running = sendAll(["write", "read"], act, { signal: control.signal });
    await tick();
    control.abort("closed");
    const results = await running;
    expect(kinds(results)).toEqual(["aborted", "aborted"]);
    expect(results[0].error.message).toContain("may have taken effect");
    expect(act.mock.calls.map(([signal]) => signal.reason)).toEqual(["closed"]);
  });

  test("calls share one listener, and leave no timer or listener", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const { signal } = new AbortController();
    const listeners = () => getEventListeners(signal, "abort").length;
    const names = [...Array(20).fill("slow_read"), "refund"];
    const results = await sendAll(names, () => tick().then(listeners), {
      signal,
      approve: () => true,
    });
    expect(results.map(({ value }) => value)).toEqual(Array(21).fill(1));
    expect([listeners(), vi.getTimerCount()]).toEqual([0, 0]);
  });
});
