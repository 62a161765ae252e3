import fs from "node:fs";
import { PROVIDER_IDS } from "../../src/providers/index.js";
import { project } from "../support/project.js";

export const fixture = (name) =>
  fs.readFileSync(new URL(`fixtures/${name}.txt`, import.meta.url), "utf8");

export const CHOICES = { teams: ["billing", "returns"], tags: ["urgent"] };

/** The shop's project, and its output with each provider under its name. */
export async function openShop(files = {}) {
  const shop = project({ "src/tools.ts": fixture("shop"), ...files });
  const generation = await shop.generate(...PROVIDER_IDS);
  return { shop, generation, out: await shop.load(...PROVIDER_IDS) };
}
