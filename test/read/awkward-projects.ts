// Projects whose tool has a type that its own file does not show. Each must be
// read as the compiler would read the whole program.
import { tool } from "../support/tool-source.js";

const takes = (type, head = "") => ({
  "src/tools.ts": `${head}\n${tool(`export function t(a: ${type}): void {}`)}`,
});
const returns = (expression, head = "") => ({
  "src/tools.ts": `${head}\n${tool(`export function t() { return ${expression}; }`)}`,
});
/** An installed package, from its `index.d.ts` and any other files. */
const installed = (name, index, others = {}, manifest = {}) =>
  Object.fromEntries(
    Object.entries({
      "package.json": {
        name,
        version: "1.0.0",
        types: "index.d.ts",
        ...manifest,
      },
      "index.d.ts": index,
      ...others,
    }).map(([file, content]) => [`node_modules/${name}/${file}`, content]),
  );

const ORDER = "export interface Order { sku: string }";
const GIFT = "export interface Order { gift: boolean }";
const OWN = {
  "src/order.ts": ORDER,
  ...takes("Order", `import type { Order } from "./order.js";`),
};
const KIT = {
  ...installed("kit", ORDER),
  ...takes("Order", `import type { Order } from "kit";`),
};
const addsGift = (module) =>
  `export {};\ndeclare module "${module}" { interface Order { gift: boolean } }`;
const META = {
  "src/meta.d.ts": "interface Meta { sku: string }",
  ...takes("Meta"),
};
const ADDS_TO_META =
  "export {};\ndeclare global { interface Meta { gift: boolean } }";
const PLUGIN = { ...KIT, ...installed("plugin", addsGift("kit")) };

/** `shows` and `lacks` are about the tool's shapes, printed. `closed` matches what must not be opened. */
export const AWKWARD_PROJECTS = {
  // Ways of importing.
  "an import type": {
    files: { "src/order.ts": GIFT, ...takes(`import("./order.js").Order`) },
  },
  "a namespace import": {
    files: {
      "src/order.ts": GIFT,
      ...takes("o.Order", `import * as o from "./order.js";`),
    },
  },
  "a default import": {
    files: {
      "src/order.ts": "export default interface Order { gift: boolean }",
      ...takes("Order", `import type Order from "./order.js";`),
    },
  },
  "import = require": {
    files: {
      "src/order.cts": "interface Order { gift: boolean }\nexport = Order;",
      ...takes("Order", `import Order = require("./order.cjs");`),
    },
  },
  "barrels within barrels": {
    files: {
      "src/order.ts": GIFT,
      "src/other.ts": "export const other = 1;",
      "src/inner.ts": `export type { Order as Inner } from "./order.js";\nexport { other } from "./other.js";`,
      "src/outer.ts": `export * from "./inner.js";`,
      "src/index.ts": `export * as all from "./outer.js";`,
      ...takes("all.Inner", `import type { all } from "./index.js";`),
    },
    closed: /other\.ts/,
  },
  "the keys of a whole module": {
    files: {
      "src/more.ts": "export const gift = 1;",
      "src/index.ts": `export const sku = 1;\nexport * from "./more.js";`,
      ...takes(`keyof typeof import("./index.js")`),
    },
  },
  "a circle of imports": {
    files: {
      ...OWN,
      "src/order.ts": `import type { Line } from "./line.js";\nexport interface Order { lines: Line[] }`,
      "src/line.ts": `import type { Order } from "./order.js";\nexport interface Line { gift?: Order }`,
    },
  },
  "the keys of a JSON file": {
    files: {
      "src/kinds.json": { gift: 1, sale: 2 },
      ...takes(
        "keyof typeof kinds",
        `import kinds from "./kinds.json" with { type: "json" };`,
      ),
    },
  },
  "a subpath import": {
    files: {
      "package.json": {
        type: "module",
        imports: { "#order": "./lib/order.ts" },
      },
      "lib/order.ts": GIFT,
      ...takes("Order", `import type { Order } from "#order";`),
    },
  },
  "a resolution mode": {
    files: {
      ...installed(
        "kit",
        ORDER,
        { "old.d.cts": GIFT },
        { exports: { require: "./old.cjs", import: "./index.js" } },
      ),
      ...takes(
        "Order",
        `import type { Order } from "kit" with { "resolution-mode": "require" };`,
      ),
    },
  },
  "types in JavaScript's comments": {
    files: {
      "src/order.ts": GIFT,
      "src/make.js": `/** @returns {import("./order.js").Order} */\nexport const make = () => JSON.parse("{}");`,
      ...returns("make()", `import { make } from "./make.js";`),
    },
    options: { allowJs: true },
  },
  "one name of a package with many files": {
    files: {
      ...KIT,
      ...installed(
        "kit",
        `export { Order } from "./order.js";\nexport { Other } from "./other.js";`,
        {
          "order.d.ts": GIFT,
          "other.d.ts": "export interface Other {}",
        },
      ),
    },
    closed: /other\.d\.ts/,
  },

  // Types that are computed or inferred, where a closed import would be `any`.
  "a conditional type that would swallow any": {
    files: {
      "src/flag.ts": "export type Flag = true;",
      ...takes(
        `[Flag] extends [false] ? "sku" : "gift"`,
        `import type { Flag } from "./flag.js";`,
      ),
    },
  },
  "a base interface": {
    files: {
      "src/order.ts": GIFT,
      ...takes(
        "Own",
        `import type { Order } from "./order.js";\ninterface Own extends Order { n: number }`,
      ),
    },
  },
  "a computed key": {
    files: {
      "src/keys.ts": `export const KEY = "gift";`,
      ...takes(
        "{ [KEY]: boolean; n: number }",
        `import { KEY } from "./keys.js";`,
      ),
    },
  },
  "an enum's value from another file": {
    files: {
      "src/keys.ts": `export const KEY = "gift";`,
      ...takes(
        "Kind",
        `import { KEY } from "./keys.js";\nenum Kind { First = KEY, Second = "b" }`,
      ),
    },
  },
  "a method typed by its object's interface": {
    files: {
      "src/api.ts": `export interface Api { t(kind?: "sale" | "gift"): void }`,
      "src/tools.ts": `import type { Api } from "./api.js";\nexport const api: Api = {\n${tool(`t(kind = "sale") {},`)}\n};`,
    },
  },
  "a function typed by satisfies": {
    files: {
      "src/api.ts": "export type Handler = (a: { gift: boolean }) => void;",
      "src/tools.ts": `import type { Handler } from "./api.js";\n${tool("export const t = ((a) => {}) satisfies Handler;")}`,
    },
  },
  "a field typed by its constructor": {
    files: {
      "src/make.ts": "export const make = () => ({ gift: true });",
      ...returns(
        "new Box().content",
        `import { make } from "./make.js";\nclass Box { content; constructor() { this.content = make(); } }`,
      ),
    },
  },
  "a narrowing by an imported assertion": {
    files: {
      "src/check.ts":
        "export function check(v: unknown): asserts v is { gift: boolean } {}",
      "src/tools.ts": `import { check } from "./check.js";\n${tool("export function t(v: unknown) { check(v); return v; }")}`,
    },
  },
  "a dynamic import": {
    files: {
      "src/make.ts": "export const make = () => ({ gift: true });",
      ...returns(`import("./make.js").then((m) => m.make())`),
    },
  },
  "a hidden field behind three functions": {
    files: {
      "src/a.ts":
        "export const a = (): { sku: string; /** @hidden */ gift: string } => null!;",
      "src/b.ts": `import { a } from "./a.js";\nexport const b = () => [a()];`,
      ...returns("{ all: b() }", `import { b } from "./b.js";`),
    },
    shows: /hidden:\['gift'\]/,
  },

  // Augmentations.
  "an augmentation that nothing imports": {
    files: { ...OWN, "src/plugin.ts": addsGift("./order.js") },
  },
  "an augmentation through a barrel": {
    files: {
      ...OWN,
      "src/index.ts": `export * from "./order.js";`,
      "src/plugin.ts": addsGift("./index.js"),
    },
  },
  "an augmentation by an alias": {
    files: { ...OWN, "src/plugin.ts": addsGift("@/order.js") },
    options: { paths: { "@/*": ["./src/*"] } },
  },
  "an augmentation outside include, two imports away": {
    files: {
      ...OWN,
      "src/main.ts": `export const load = () => import("../lib/all.js");`,
      "lib/all.ts": `export * from "./plugin.js";`,
      "lib/plugin.ts": addsGift("../src/order.js"),
    },
  },
  "two augmentations, in the order of their imports": {
    files: {
      ...OWN,
      "src/a.ts": `import "./z.js";\n${addsGift("./order.js")}`,
      "src/z.ts": addsGift("./order.js").replace("gift", "early"),
    },
    shows: /early.*gift/,
  },
  "an augmentation after a pattern and a template that hide comment marks": {
    files: {
      ...OWN,
      "src/plugin.ts": `const p = /\\/*\`/;\nconst s = \`/* \${{ a: "\`" }.a} //\`;\n${addsGift("./order.js")}\n/* end */`,
    },
  },
  "an augmentation in a file with JSX": {
    files: {
      ...OWN,
      "src/plugin.tsx": `const v = <p>It's {1}</p>;\n${addsGift("./order.js")}`,
    },
    options: { jsx: "preserve" },
  },
  "a package that the project augments": {
    files: { ...KIT, "src/plugin.ts": addsGift("kit") },
  },
  "a package that a package augments": {
    files: { ...PLUGIN, "src/main.ts": `import "plugin";` },
  },
  "a package that augments from deep inside another": {
    files: {
      ...PLUGIN,
      ...installed("suite", `export { a } from "./deep/a.js";`, {
        "deep/a.d.ts": `import "plugin";\nexport declare const a: 1;`,
      }),
      "src/main.ts": `import { a } from "suite";`,
    },
    closed: /suite/,
  },
  "a package that augments what a third one passes on": {
    files: {
      ...KIT,
      ...installed("front", `export * from "kit";`),
      ...installed("plugin", addsGift("front")),
      "src/main.ts": `import "plugin";\nimport "front";`,
    },
  },
  "an augmentation of a module that nothing imports": {
    files: {
      ...KIT,
      ...installed("front", `export * from "kit";`),
      "src/plugin.ts": addsGift("front"),
    },
    shows: /sku/,
    lacks: /gift/,
  },
  "a package that augments, named in types": {
    files: PLUGIN,
    options: { types: ["plugin"] },
  },
  "a package that augments, named in a reference": {
    files: { ...PLUGIN, "src/env.d.ts": `/// <reference types="plugin" />` },
  },
  "a package that augments, imported only in comments and text": {
    files: {
      ...PLUGIN,
      "src/main.ts": `// import "plugin";\n/*\nimport "plugin";\n*/\nexport const s = \`\nimport "plugin";\` + 'import "plugin"';`,
    },
    shows: /sku/,
    lacks: /gift/,
  },
  "a package that augments one that no tool uses": {
    files: { ...PLUGIN, ...OWN, "src/main.ts": `import "plugin";` },
    shows: /sku/,
    closed: /plugin|kit/,
  },
  "two copies of one version of a package": {
    files: {
      ...PLUGIN,
      ...installed("plugin/node_modules/kit", ORDER, {}, { name: "kit" }),
      "src/main.ts": `import "plugin";`,
    },
  },

  // Ambient modules.
  "an ambient module": {
    files: {
      "src/kit.d.ts": `declare module "kit" { ${GIFT} }`,
      ...takes("Order", `import type { Order } from "kit";`),
    },
  },
  "an ambient module that comes before the package": {
    files: { ...KIT, "src/kit.d.ts": `declare module "kit" { ${GIFT} }` },
    lacks: /sku/,
  },
  "an ambient module in two files, and augmented": {
    files: {
      "src/a.d.ts": `declare module "kit" { ${ORDER} }`,
      "src/b.d.ts": `declare module "kit" { interface Order { early: 1 } }`,
      "src/c.ts": addsGift("kit"),
      ...takes("Order", `import type { Order } from "kit";`),
    },
    shows: /sku.*early.*gift/,
  },
  "a pattern of modules": {
    files: {
      "src/assets.d.ts": `declare module "*.yaml" { const data: { gift: boolean }; export default data; }`,
      ...returns("data", `import data from "./data.yaml";`),
    },
  },

  // Globals.
  "a global that a package adds to": {
    files: {
      ...META,
      ...installed("plugin", ADDS_TO_META),
      "src/main.ts": `import "plugin";`,
    },
  },
  "a global behind a path reference": {
    files: {
      ...META,
      "src/main.ts": `/// <reference path="../lib/more.d.ts" />\nexport {};`,
      "lib/more.d.ts": "interface Meta { gift: boolean }",
    },
  },
  "a global from @types, with no types option": {
    files: {
      ...META,
      ...installed("@types/meta", "interface Meta { gift: boolean }"),
    },
    options: { types: undefined },
  },
  "a global that the tool's own file adds to": {
    files: {
      "src/more.ts": ADDS_TO_META,
      ...takes("Meta", "declare global { interface Meta { sku: string } }"),
    },
  },
  "a global variable with no braces near it": {
    files: {
      "src/env.d.ts": `declare const OTHER: 1, KIND: "gift";`,
      ...takes("typeof KIND"),
    },
  },
  "a global through globalThis": {
    files: {
      "src/env.d.ts": "declare var marker: 1;",
      ...takes(`typeof globalThis extends { marker: 1 } ? "gift" : "sku"`),
    },
  },
  "a package's global namespace": {
    files: {
      ...installed("kit", `${GIFT}\nexport as namespace Kit;`),
      "src/main.ts": `import "kit";`,
      ...takes("Kit.Order"),
    },
  },
  "a global in an ambient module": {
    files: {
      ...META,
      "src/kit.d.ts": `declare module "kit" { global { interface Meta { gift: boolean } } }`,
    },
  },
  "a global that imports its type": {
    files: {
      "src/order.ts": GIFT,
      "src/meta.d.ts": `type Meta = import("./order.js").Order;`,
      ...takes("Meta"),
    },
  },
  "an overload that a package adds to arrays": {
    files: {
      ...installed("reset", `import "./array.js";`, {
        "array.d.ts": "interface Array<T> { join(by: 0): { gift: T } }",
      }),
      "src/main.ts": `import "reset";`,
      ...returns("[1].join(0)"),
    },
  },
  "a method added to strings": {
    files: {
      "src/env.d.ts": "interface String { wrap(): { gift: string } }",
      ...returns(`"a".wrap()`),
    },
  },
  "a function added to Reflect": {
    files: {
      "src/env.d.ts":
        "declare namespace Reflect { function meta(): { gift: string } }",
      ...returns("Reflect.meta()"),
    },
  },
  "an addition to import.meta": {
    files: {
      "src/env.d.ts": "interface ImportMeta { env: { gift: string } }",
      ...returns("import.meta.env"),
    },
  },
  "a library that only a package refers to": {
    files: {
      ...installed("kit", `/// <reference lib="es2023" />\nexport {};`),
      "src/main.ts": `import "kit";`,
      ...returns("[{ gift: 1 }].toSorted()"),
    },
    closed: /kit/,
  },
  "a type of the DOM": {
    files: takes("ScrollBehavior"),
    options: { lib: undefined },
    shows: /smooth/,
  },
  "a module of Node": {
    files: returns(`parse("a")`, `import { parse } from "node:path";`),
    options: { types: ["node"] },
    shows: /root/,
  },
  "a method that Node's types add to an old library": {
    files: returns("[{ gift: 1 }].at(0)"),
    options: { types: ["node"], lib: ["es2020"] },
  },
  "globals that no tool uses": {
    files: {
      ...META,
      ...returns("{ gift: [1].map(String) }", "console.log(process.env);"),
    },
    options: { lib: undefined, types: ["node"] },
    closed: /globals|meta/,
  },
  "a generic alias, whose name the checker also looks for among the globals": {
    files: {
      "src/box.ts":
        "export type Box<T> = { gift: T }; export type Boxed = Box<string>;",
      ...takes("Boxed", `import type { Boxed } from "./box.js";`),
    },
    options: { lib: undefined, types: ["node"] },
    closed: /globals/,
  },
  "a global with the name of another file's generic alias": {
    files: {
      "src/env.d.ts": "type Box = { gift: boolean };",
      "src/other.ts": "type Box<T> = { other: T }; export type Other = Box<1>;",
      ...takes("[Other, Box]", `import type { Other } from "./other.js";`),
    },
  },
  "a package that passes on a name from a file not yet open": {
    files: {
      ...installed("kit", `import * as all from "./all.js"; export { all };`, {
        "all.d.ts": `export { Order } from "./order.js";`,
        "order.d.ts": GIFT,
      }),
      "src/unused.ts": "export const unused = 1;",
      ...takes(
        "all.Order",
        `import type { all } from "kit"; import { unused } from "./unused.js";`,
      ),
    },
    closed: /unused/,
  },
};
