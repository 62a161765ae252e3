import fs from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/project.js";

/** What each part of `src` may import, besides itself. */
const PLUMBING = ["model", "inputs", "json-file", "package", "spelling"];
const ALLOWED = {
  model: [],
  inputs: ["model"],
  package: [],
  spelling: [],
  "json-file": ["model", "inputs"],
  meets: ["model", "templates"],
  schema: ["model"],
  diff: ["model", "schema", "import", "templates"],
  providers: ["model", "schema"],
  config: [...PLUMBING, "providers"],
  read: [...PLUMBING, "config", "meets"],
  emit: [...PLUMBING, "templates"],
  import: [...PLUMBING, "meets", "schema", "providers", "emit", "templates"],
  generate: [...PLUMBING, "config", "read", "schema", "providers", "emit"],
  index: ["model", "config", "generate"],
  cli: [
    ...PLUMBING,
    "config",
    "generate",
    "read",
    "providers",
    "emit",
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
