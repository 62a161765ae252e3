import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CATALOG_VERSION } from "../../src/model/catalog-format.js";
import { read } from "../import/support.js";
import { project } from "../support/project.js";

const fixture = (name) =>
  readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");
const source = fixture("tools.txt");

test("a version 1 catalog still opens, and means what it did", () => {
  const p = project({
    "src/tools.ts": source,
    "saved.json": fixture("catalog-v1.json"),
  });
  expect(p.cli("diff", "saved.json")).toMatchObject({
    status: 0,
    stdout: "No changes to the tools.\n",
    stderr: "",
  });
  expect(p.cli("import", "saved.json", "--to", "src/again.ts")).toMatchObject({
    status: 0,
    stderr: "",
  });
  p.remove("src/tools.ts");
  expect(p.cli("diff", "saved.json").stdout).toBe("No changes to the tools.\n");
});

test("a catalog from a later release is refused", () => {
  const later = {
    ...JSON.parse(fixture("catalog-v1.json")),
    version: CATALOG_VERSION + 1,
  };
  expect(() => read(later)).toThrow(`format version ${CATALOG_VERSION + 1}`);
});

test("the sources are compared with the catalog at a git ref", async () => {
  const p = project({ "src/tools.ts": source });
  const git = (...args) =>
    execFileSync(
      "git",
      [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
        ...args,
      ],
      { cwd: p.dir, stdio: "pipe" },
    );
  git("init");
  git("commit", "--allow-empty", "-m", "Start");
  await p.generate();
  git("add", ".");
  git("commit", "-m", "Add tools");

  p.write("src/tools.ts", source.replace("@maximum 50", "@maximum 99"));
  expect(p.cli("diff", "HEAD")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Safe changes (1)"),
  });
  p.write("src/tools.ts", source.replace("@maximum 50", "@maximum 20"));
  expect(
    p.cli("diff", "HEAD:src/generated/tools/catalog.json", "--out", "moved"),
  ).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(
      "`arguments.limit`: `@maximum` changed from 50 to 20",
    ),
  });
  for (const base of ["HEAD~1", "no-such-ref"])
    expect(p.cli("diff", base)).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining(`git cannot read ${base}:`),
    });
});
