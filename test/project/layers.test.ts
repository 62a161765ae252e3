import fs from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/project.js";

/** What each part of `src` may import, besides itself. */
const PLUMBING = ["model", "support"];
const PASSES = ["read", "check", "schema", "providers", "emit"];
const ALLOWED = {
  model: ["templates"],
  support: ["model"],
  schema: ["model"],
  testing: [],
  diff: ["model", "schema", "import", "templates"],
  providers: ["model", "schema"],
  config: [...PLUMBING, "providers"],
  emit: [...PLUMBING, "schema", "templates"],
  check: [...PLUMBING, "emit", "templates"],
  import: [...PLUMBING, "schema", "providers", "emit", "templates"],
  read: [...PLUMBING, "config", "import", "templates"],
  generate: [...PLUMBING, ...PASSES, "config"],
  session: [...PLUMBING, ...PASSES, "config", "generate"],
  index: ["model", "config", "generate", "session"],
  cli: [
    ...PLUMBING,
    ...PASSES,
    "config",
    "generate",
    "session",
    "import",
    "diff",
    "templates",
  ],
};

const partOf = (file) => /^(?:src\/)?([\w-]+)/.exec(file)[1];

function importsIn(folder) {
  const files = fs
    .readdirSync(join(ROOT, folder), { recursive: true })
    .filter((file) => file.endsWith(".ts"));
  return files.flatMap((name) => {
    const file = `${folder}/${name.replaceAll("\\", "/")}`;
    const found = fs
      .readFileSync(join(ROOT, file), "utf8")
      .matchAll(/(?:^(?:import|export|\})[^"\n]* from |\bimport\()"([^"]+)"/gm);
    return Array.from(found, ([, path]) => ({
      file,
      isLocal: path.startsWith("."),
      target: path.startsWith(".")
        ? posix.join(posix.dirname(file), path)
        : path,
    }));
  });
}

const imports = importsIn("src");

test("imports run one way", () => {
  const crossing = imports.filter(
    ({ file, target, isLocal }) => isLocal && partOf(target) !== partOf(file),
  );
  expect(crossing.length).toBeGreaterThan(50);
  expect(
    crossing.filter(
      ({ file, target }) => !ALLOWED[partOf(file)].includes(partOf(target)),
    ),
  ).toEqual([]);
});

test("only the reader touches ts-morph", () => {
  expect([
    ...new Set(
      imports
        .filter(({ target }) => target === "ts-morph")
        .map(({ file }) => partOf(file)),
    ),
  ]).toEqual(["read"]);
});

test("templates import only each other, and the runtime knows no provider", () => {
  const strays = importsIn("templates").filter(
    ({ file, target }) =>
      !target.startsWith(
        file.includes("/runtime/") ? "templates/runtime/" : "templates/",
      ),
  );
  expect(strays).toEqual([]);
});
