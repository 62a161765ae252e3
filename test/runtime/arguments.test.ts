import { describe, expect, test } from "vitest";
import { project } from "../support/project.js";

const LEAVES = {
  text: "string",
  count: "number",
  flag: "boolean",
  format: '"csv" | "pdf"',
  list: "number[]",
  owner: "{ id: number; nick?: string }",
  when: "Date",
  big: "bigint",
};

/** Where a value can stand: its type there, how it is sent, and what arrives. */
const PLACES = {
  property: [(type) => type, (x) => x],
  nullable: [(type) => `${type} | null`, (x) => x],
  item: [(type) => `(${type})[]`, (x) => [x]],
  record: [(type) => `Record<string, ${type}>`, (x) => ({ k: x })],
  entries: [
    (type) => `Map<string, ${type}>`,
    (x) => [{ key: "k", value: x }],
    (x) => new Map([["k", x]]),
  ],
  tuple: [
    (type) => `[at: URL | null, it: ${type}]`,
    (x) => ({ at: null, it: x }),
    (x) => [null, x],
  ],
  patch: [
    (type) => `{ p?: ${type} | null }`,
    (x) => ({ p: { value: x } }),
    (x) => ({ p: x }),
  ],
  tagged: [
    (type) => `{ is: "a" } | { is: "b"; it: ${type} }`,
    (x) => ({ is: "B", it: x }),
    (x) => ({ is: "b", it: x }),
  ],
  untagged: [
    (type) => `{ other: 1 | "x" } | { it: ${type} }`,
    (x) => ({ it: x }),
  ],
  stringified: [
    (type) => `{ other: 1 | "x" } | { it: ${type} }`,
    (x) => JSON.stringify({ it: x }),
    (x) => ({ it: x }),
  ],
};

const tool = (name, parameters) =>
  `/** A tool.\n * @tool */\nexport function ${name}(${parameters}) {}\n`;

const source = [
  ...Object.entries(PLACES).map(([place, [typeAt]]) => {
    const fields = Object.entries(LEAVES).map(
      ([leaf, type]) => `${leaf}?: { v: ${typeAt(type)} }`,
    );
    return tool(place, `args: { ${fields.join("; ")} }`);
  }),
  `type Fork = { kids?: Fork[]; tags?: string[]; a: number } | { kids?: Fork[]; tags?: string[]; b: number };
  interface Branch { /** @uniqueItems */ kids: Branch[]; n?: number }
  type Contact = { email: string; cc?: string } | { phone: string; address?: { zip: string } };
  type Id = { id: string; note?: string } | { id: number; note?: string };
  type Either = { x: string[] } | { x: number[] };`,
  tool(
    "odd",
    `args: { n?: number; fork?: Fork; branch?: Branch; contact?: Contact; id?: Id; either?: Either; any?: unknown;
      ids?: Set<string>; rows?: Set<{ id: number }>; sizes?: Map<string, number>; grade?: "a" | "b";
      codes?: Record<\`k\${string}\`, number> }`,
  ),
].join("\n");

const app = project({ "src/tools.ts": source });
await app.generate("anthropic");
const { parseArguments } = await app.load();
const odd = (raw, limits = {}) => parseArguments("odd", raw, limits);
const problems = (raw) =>
  odd(raw).error.issues.map(({ path, message }) => `${path}: ${message}`);

describe.each(Object.entries(PLACES))(
  "in %s",
  (place, [, send, arrive = send]) => {
    const parseBoth = (leaf, sent) => {
      const value = { [leaf]: { v: send(sent) } };
      return [value, JSON.stringify(value)].map((raw) =>
        parseArguments(place, raw),
      );
    };

    test.each([
      ["text", 4071, "4071"],
      ["count", "-2.50", -2.5],
      ["flag", "false", false],
      ["format", "CSV", "csv"],
      ["list", '[1, "2",]', [1, 2]],
      ["owner", "{'id': '7'}", { id: 7 }],
      ["owner", { id: 7, nick: null }, { id: 7 }],
      ["big", 12, 12n],
    ])("%s repairs %j", (leaf, sent, meant) => {
      for (const { value, repairs } of parseBoth(leaf, sent)) {
        expect(value).toStrictEqual({ [leaf]: { v: arrive(meant) } });
        expect(repairs.length).toBeGreaterThan(0);
        for (const { path } of repairs) expect(path).toContain(`${leaf}.v`);
      }
    });

    test.each([
      ["text", 1.5],
      ["text", true],
      ["count", ""],
      ["count", "0x10"],
      ["count", "9007199254740993"],
      ["count", "1e400"],
      ["flag", 1],
      ["flag", "yes"],
      ["format", "xls"],
      ["list", "[1, 2"],
      ["list", 1],
      ["owner", '{"id":1}{"id":2}'],
      ["owner", { id: null }],
      ["owner", { id: 1, tier: "pro" }],
      ["owner", JSON.parse('{"id":1,"__proto__":{"nick":"x"}}')],
      ["when", "2031-02-29T10:00:00Z"],
      ["when", "2031-02-28T10:00:00"],
      ["big", "1.0"],
    ])("%s refuses %j", (leaf, sent) => {
      for (const { error } of parseBoth(leaf, sent)) {
        expect(error.kind).toBe("invalid_arguments");
        expect(error.message).toContain(`- ${leaf}.v`);
      }
    });
  },
);

describe("numbers", () => {
  test.each([
    "9007199254740991",
    "9007199254740992",
    "1e20",
    "6.02e23",
    "-1.7976931348623157e308",
    "1.50",
  ])("keeps %s", (digits) => {
    expect(odd(`{"n":${digits}}`).value).toEqual({ n: Number(digits) });
  });

  test.each([
    "9007199254740993",
    "9007199254740993.0",
    "9.007199254740993e15",
    "-12345678901234567890",
    "1e309",
  ])("refuses %s, as text and once parsed", (digits) => {
    for (const text of [`{"n":${digits}}`, `{"any":[${digits}]}`])
      for (const raw of [text, JSON.parse(text)])
        expect(odd(raw).error.message).toContain("rounded");
  });
});

describe("unions", () => {
  test("a slip elsewhere does not change which member fits", () => {
    const id = { id: 5, note: null };
    expect(odd({ id }).value).toEqual({ id: { id: 5 } });
    expect(odd({ id, n: "1" }).value).toEqual({ id: { id: 5 }, n: 1 });
  });

  test("two repairs that disagree are none", () => {
    expect(problems({ either: { x: [1, "2"] } })).toEqual([
      "either: fits no alternative exactly, and several if repaired",
    ]);
  });

  test("only the closest member is described", () => {
    expect(problems({ contact: { phone: "1", address: { zip: [] } } })).toEqual(
      ["contact.address.zip: must be a string, got an array of 0"],
    );
    expect(problems({ contact: { phoen: "1" } }).join()).toContain(
      'Did you mean "phone"?',
    );
  });

  const nest = (leaf, wrap, depth) =>
    depth === 0 ? leaf : wrap(nest(leaf, wrap, depth - 1));
  const fork = (leaf) => nest(leaf, (kid) => ({ kids: [kid], b: 1 }), 60);

  test("sixty levels of a recursive union are each tried once", () => {
    expect(odd({ fork: fork({ b: 1 }) }).value).toEqual({
      fork: fork({ b: 1 }),
    });
    const path = `fork${".kids[0]".repeat(60)}.b`;
    expect(odd({ fork: fork({ b: "1" }) }).repairs).toMatchObject([{ path }]);
    expect(odd({ fork: fork({ b: [] }) }).error.issues).toMatchObject([
      { path },
    ]);
  });

  test("equal strings in a union give values of their own", () => {
    const kids = ['{"b":"1"}', '{"b":"1"}'];
    const { value, repairs } = odd({ fork: { kids, b: 1 } });
    expect(value.fork.kids[0]).not.toBe(value.fork.kids[1]);
    expect(repairs.map(({ path }) => path.slice(9))).toEqual([
      "[0]",
      "[0].b",
      "[1]",
      "[1].b",
    ]);
  });

  test("many repairs deep in a union fit in a small heap", () => {
    app.write("input.json", {
      fork: fork({ b: 1, tags: Array(50_000).fill(1) }),
    });
    app.write(
      "main.ts",
      `import { readFileSync } from "node:fs";
      import { parseArguments } from "./src/generated/tools/index.js";
      console.log(parseArguments("odd", readFileSync("input.json", "utf8")).repairs.at(-1).message);`,
    );
    const { output } = app.node(
      "--max-old-space-size=128",
      "--import=tsx",
      "main.ts",
    );
    expect(output).toBe("made 49000 more repairs\n");
  });
});

describe("duplicates", () => {
  test("both places are named", () => {
    expect(problems({ ids: ["1", "b", 1] })).toEqual([
      'ids: must be free of duplicates, got "1" at [0] and again at [2]',
    ]);
    const twins = [
      { kids: [], n: 1 },
      { n: 1, kids: [] },
    ];
    expect(problems({ branch: { kids: [{ kids: twins }] } })).toEqual([
      "branch.kids[0].kids: must be free of duplicates, got an object at [0] and again at [1]",
    ]);
  });

  test("refused items are not taken for equal", () => {
    const { issues } = odd({
      ids: [{}, []],
      rows: [{ id: "x" }, { id: "y" }],
    }).error;
    expect(issues.map(({ path }) => path)).toEqual([
      "ids[0]",
      "ids[1]",
      "rows[0].id",
      "rows[1].id",
    ]);
  });
});

test("parsed arguments parse to a copy of themselves", () => {
  const { value } = odd({ ids: ["a"], sizes: { s: 1 } });
  expect(value).toEqual({ ids: new Set(["a"]), sizes: new Map([["s", 1]]) });
  const again = odd(value).value;
  expect(again).toEqual(value);
  expect(again.sizes).not.toBe(value.sizes);
});

test("one letter is no slip for another", () => {
  expect(problems({ grade: "z" })).toEqual([
    'grade: got "z". Allowed: "a", "b"',
  ]);
});

test("thousands of faults make a short message", () => {
  const keys = Array.from({ length: 5000 }, (_, i) => ["k".repeat(300) + i, 1]);
  const { message } = odd(Object.fromEntries(keys)).error;
  expect(message).toMatch(/and many more$/);
  expect(message.length).toBeLessThan(3000);
});

describe("limits", () => {
  const deep = (depth) =>
    `{"any":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;

  test("depth is the same for text and values", () => {
    for (const read of [String, JSON.parse]) {
      expect(odd(read(deep(128))).ok).toBe(true);
      expect(odd(read(deep(129))).error.kind).toBe("too_large");
      expect(odd(read(deep(129)), { maxDepth: 129 }).ok).toBe(true);
      expect(odd(read(deep(100_000)), { maxDepth: Infinity }).error.kind).toBe(
        "too_large",
      );
    }
  });

  test("text of exactly the limit is taken, however its keys are read", () => {
    const key = "k".repeat(100);
    for (const codes of [{ [key]: 1 }, [{ key, value: 1 }]]) {
      const text = JSON.stringify({ codes });
      const within = (maxArgumentBytes) => odd(text, { maxArgumentBytes });
      expect(within(text.length).ok).toBe(true);
      expect(within(text.length - 1).error.kind).toBe("too_large");
      expect(odd({ codes }, { maxArgumentBytes: 99 }).error.kind).toBe(
        "too_large",
      );
    }
  });

  test("a throw leaves nothing behind for the next call", () => {
    const cycle = { b: 1, kids: [] };
    cycle.kids.push(cycle);
    const unreadable = {
      get n() {
        throw new Error("secret");
      },
    };
    for (const raw of [{ fork: cycle }, unreadable]) {
      expect(odd(raw).error.message).not.toContain("secret");
      expect(odd({ n: null }).repairs).toMatchObject([{ path: "n" }]);
      expect(odd({ n: 1 })).toEqual({ ok: true, value: { n: 1 }, repairs: [] });
    }
  });
});
