// The thread that evaluates schemas. Whatever they print, throw or leave running stays here.
import { createRequire } from "node:module";
import { workerData } from "node:worker_threads";
import { schemaPart } from "../../../../templates/runtime/decode/validators/schema-libraries.js";
import { describe } from "./converters.js";
import { LazyModules } from "./lazy-modules.js";
import { findPart } from "./parts.js";
import {
  Channel,
  type EvaluationQuestions,
  type SchemaPlace,
  type SourceQuestions,
  type WorkerData,
} from "./protocol.js";

const data = workerData as WorkerData;

// The reader would wait for an answer until its time limit.
process.exit = () => {
  throw new Error("process.exit was called");
};

function valueAt({ from, module, path }: SchemaPlace): unknown {
  const value = schemaPart(modules.imported(from, [module, "*"]), path);
  if (!value)
    throw new Error("its module does not export it as an ES module does");
  return value;
}

const answers: EvaluationQuestions = {
  describe: (schema, steps) =>
    describe(schemaPart(valueAt(schema), steps), schema.from),
  findPart: (schema, keys) => findPart(valueAt(schema), keys),
  constant: (file, code) => modules.run(file, code),
};
const reader = new Channel<SourceQuestions>(data, "thread", answers);
const modules = new LazyModules(reader);

for (const [file, specifier] of data.preloads)
  try {
    createRequire(file)(specifier);
  } catch {
    // It is reported if a schema turns out to need it.
  }
reader.serve();
