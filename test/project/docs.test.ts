import fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PROVIDER_IDS } from "../../src/providers/index.js";
import { project, ROOT } from "../support/project.js";

const pages = [
  "README.md",
  ...fs.readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
].map((path) => {
  const text = fs.readFileSync(join(ROOT, path), "utf8");
  return {
    path,
    text,
    samples: Array.from(
      text.matchAll(/^```ts\n([^]*?)^```/gm),
      (match) => match[1],
    ),
  };
});

// A page's samples are the files of one project, whose output they may import.
test.each(pages.filter(({ samples }) => samples.length > 0))(
  "the samples of $path compile",
  async ({ samples }) => {
    const files = samples.map((code, i) => [
      `src/${/^\/\/ src\/(\S+)/.exec(code)?.[1] ?? `sample${i}.ts`}`,
      code,
    ]);
    if (!samples.some((code) => /@tool|@answer/.test(code)))
      files.push([
        "src/tool.ts",
        "/** Waits. @tool */ export function wait() {}",
      ]);
    const p = project(Object.fromEntries(files), {
      paths: {
        toolwright: [join(ROOT, "dist/types/index.d.ts")],
        "toolwright/testing": [join(ROOT, "dist/testing.d.cts")],
      },
    });
    const { diagnostics } = await p.generate(...PROVIDER_IDS);
    expect([diagnostics, p.compile()]).toEqual([[], ""]);
  },
);

test("the tutorial shows the catalog that its first tool gives", async () => {
  const { text, samples } = pages.find(({ path }) => /tutorial/.test(path));
  const { catalogs } = await project({ "src/tools.ts": samples[0] }).inspect();
  expect(JSON.parse(/^```json\n([^]*?)^```/m.exec(text)[1])).toEqual(
    catalogs.get("openai").tools,
  );
});

test("the README lists every page", () => {
  const [readme, ...docs] = pages;
  const paths = docs.map(({ path }) => path);
  expect(paths.filter((path) => !readme.text.includes(`(${path})`))).toEqual(
    [],
  );
});

test("each message that troubleshooting explains is in the code", () => {
  const code = ["src", "templates"]
    .flatMap((folder) =>
      fs
        .readdirSync(join(ROOT, folder), { recursive: true })
        .filter((file) => file.endsWith(".ts"))
        .map((file) => fs.readFileSync(join(ROOT, folder, file), "utf8")),
    )
    .join("\n");
  const { text } = pages.find(({ path }) => /troubleshooting/.test(path));
  const phrases = Array.from(text.matchAll(/^### (.*)/gm), (match) => match[1])
    // TypeScript's messages, and symptoms that have none.
    .filter((heading) => !/^(Cannot find|Property|Symptom)/.test(heading))
    .flatMap((heading) => heading.split("…").map((part) => part.trim()));
  expect(phrases.length).toBeGreaterThan(20);
  expect(phrases.filter((phrase) => !code.includes(phrase))).toEqual([]);
});

test.each(pages)("the links of $path lead somewhere", ({ path, text }) => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = Array.from(
    text.matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g),
  ).filter(([, file, anchor]) => {
    const target = file ? join(ROOT, dirname(path), file) : join(ROOT, path);
    if (!anchor || !fs.existsSync(target)) return !fs.existsSync(target);
    return !Array.from(
      fs.readFileSync(target, "utf8").matchAll(/^#+ (.*)/gm),
    ).some(([, heading]) => slug(heading) === anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
