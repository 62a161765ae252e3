// Usage: npm run bench [build] [apps] [parsing] [validators] [load] [results] [turns] [footprint] [search] [scaling] [answers [--by-kind]]
import { cpus } from "node:os";
import { answersReport } from "./answers/index.js";
import { appRows, buildRows } from "./build.js";
import { footprintRows } from "./footprint.js";
import { loadRows } from "./load.js";
import { parsingRows } from "./parsing.js";
import { resultRows } from "./results.js";
import { growthRows } from "./scaling.js";
import { searchRows } from "./search.js";
import { duration } from "./timing.js";
import { turnRows } from "./turns.js";
import { validatorRows } from "./validators.js";

const RACES = {
  build: buildRows,
  apps: appRows,
  parsing: parsingRows,
  validators: validatorRows,
  load: loadRows,
  results: resultRows,
  turns: turnRows,
  footprint: footprintRows,
  search: searchRows,
};

const chosen = process.argv.slice(2);
const isChosen = (group: string): boolean =>
  chosen.length === 0 || chosen.includes(group);

console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`,
);
if (Object.keys(RACES).some(isChosen))
  console.log(
    "| Work | Toolwright | Peer | Ratio | Target |\n| --- | --- | --- | --- | --- |",
  );
for (const [group, rows] of Object.entries(RACES))
  if (isChosen(group))
    for await (const { work, ours, peer, ratio, target } of rows()) {
      const verdict = target
        ? `${target}x${ratio < target ? ", missed" : ""}`
        : "";
      console.log(
        `| ${work} | ${ours} | ${peer} | ${ratio.toFixed(2)}x | ${verdict} |`,
      );
    }

if (isChosen("scaling")) {
  console.log(
    "\n| Work | Time | At ten times the size | Growth |\n| --- | --- | --- | --- |",
  );
  for await (const { work, times } of growthRows())
    console.log(
      `| ${work} | ${times.map(duration).join(" | ")} | ${(times[1] / times[0]).toFixed(1)}x |`,
    );
}

if (isChosen("answers"))
  console.log(`\n${await answersReport(chosen.includes("--by-kind"))}`);
