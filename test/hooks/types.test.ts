import { expect, test } from "vitest";
import { fixture, openShop } from "./shop.js";

const { shop } = await openShop({ "src/main.ts": fixture("types") });

test.each(["typescript", "typescript-5"])(
  "the options are typed from the functions, under %s",
  (compiler) => expect(shop.compile(compiler)).toBe(""),
);
