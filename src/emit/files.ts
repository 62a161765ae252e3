import { join } from "node:path";
import type { Tool } from "../model/tool.js";
import { DecoderWriter } from "./decoders/writer.js";
import type { WrittenAnswer } from "./modules/answers.js";
import { indexModule } from "./modules/index-module.js";
import { parseModule, type ParsedTool } from "./modules/parse-module.js";
import {
  providerModule,
  type ProviderContents,
} from "./modules/provider-module.js";
import { neutralCatalog, type NeutralTool } from "./modules/neutral-catalog.js";
import { HEADER } from "./print/code.js";
import { prettierFailed, type Formatter } from "./print/prettier.js";
import { styleJson, styleModule } from "./print/style.js";
import { searchIndex } from "./modules/search-index.js";
import { tableModule, type Placement } from "./modules/table.js";
import { internalModules } from "./modules/templates.js";

export interface GeneratedFile {
  /** Relative to the output folder, with forward slashes. */
  path: string;
  text: string;
}

export interface Contents {
  tools: Tool[];
  neutral: (NeutralTool & ParsedTool)[];
  answers: WrittenAnswer[];
  providers: ProviderContents[];
}

export const CATALOG_FILE = "catalog.json";

const FOLDED_IN_REVIEW: GeneratedFile = {
  path: "internal/.gitattributes",
  text: `# ${HEADER}\n* linguist-generated gitlab-generated\n`,
};

export async function emitFiles(
  { tools, answers, neutral, providers }: Contents,
  placement: Placement,
  formatter: Formatter,
): Promise<GeneratedFile[]> {
  const { out, extension } = placement;
  const answerSpecs = answers.map(({ spec }) => spec);
  const decoders = new DecoderWriter(tools, answerSpecs);
  const table = tableModule(tools, answerSpecs, decoders, placement);
  const generated = [
    indexModule(extension, decoders.serverSchemas.size > 0),
    ...providers.map((provider) => providerModule(provider, extension)),
    table,
    parseModule(neutral, answers, decoders, extension),
    decoders.module(out, extension),
  ];
  const modules = [...generated, ...internalModules(generated, extension)];
  modules
    .find(({ path }) => path === "internal/search.ts")!
    .sections.push(searchIndex(tools));
  const paths = [...modules.map(({ path }) => path), CATALOG_FILE];

  const options = await formatter
    .optionsFor(paths.map((path) => join(out, path)))
    .catch(prettierFailed);
  const files = paths.map(async (path, i) => {
    const [module, place] = [modules[i], join(out, path)];
    const text = module
      ? await styleModule(module, place, options[i]!, formatter)
      : await styleJson(
          neutralCatalog(neutral, answers),
          place,
          options[i]!,
          formatter,
        );
    return { path, text };
  });
  return [
    ...(await Promise.all(files).catch(prettierFailed)),
    FOLDED_IN_REVIEW,
  ];
}
