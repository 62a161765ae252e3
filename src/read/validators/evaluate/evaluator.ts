import { isAbsolute, join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { MessageChannel, Worker } from "node:worker_threads";
import { PACKAGE_ROOT } from "../../../support/package.js";
import type { TrackedFs } from "../../../support/tracked-fs.js";
import type { Resolver } from "../../program/resolver.js";
import {
  Channel,
  NotStarted,
  STARTER,
  TimedOut,
  type EvaluationQuestions,
  type Resolution,
  type SourceQuestions,
  type WorkerData,
} from "./protocol.js";
import { SlicedModule } from "./slices.js";

interface ThreadOptions {
  /** How long one question may take, in seconds. */
  timeLimit: number;
  script: string;
}

const THREAD: ThreadOptions = {
  timeLimit: 10,
  script: join(PACKAGE_ROOT, "dist/schema-worker.js"),
};

const SCHEMA_LIBRARY =
  /\bfrom\s*["']((?:zod|valibot|arktype)(?:\/[\w/-]+)?)["']/;
const INFERS_TYPE = /<\s*typeof\b|\.infer\b/;
const DECLARATIONS = /\.d\.([cm]?)ts$/;

/** Why a value could not be evaluated, as a clause. */
export class EvaluationFailure {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

/** Evaluates pieces of a project's code in another thread, and remembers the answers. */
export class Evaluator {
  readonly #fs: TrackedFs;
  readonly #resolver: Resolver;
  readonly #modules = new Map<string, SlicedModule>();
  /** For each file, those whose evaluation has led to it. */
  readonly #importers = new Map<string, Set<string>>();
  /** By question, with the files that it starts from. */
  readonly #answers = new Map<string, { answer: unknown; files: string[] }>();
  #thread:
    { worker: Worker; channel: Channel<EvaluationQuestions> } | undefined;
  /** Answers in place of a thread that no longer can. */
  #stuck: ((key: string) => EvaluationFailure) | undefined;
  readonly #options: ThreadOptions;

  constructor(
    fs: TrackedFs,
    resolver: Resolver,
    options?: Partial<ThreadOptions>,
  ) {
    this.#options = { ...THREAD, ...options };
    this.#fs = fs;
    this.#resolver = resolver;
  }

  /** Runs a reading of these tool files, and ends the thread if it was needed. */
  during<T>(files: string[], read: () => T): T {
    this.#preload(files);
    try {
      return read();
    } finally {
      void this.#thread?.worker.terminate();
      this.#thread = this.#stuck = undefined;
    }
  }

  /** Loads the library of these files' schemas while the compiler loads their types. */
  #preload(files: string[]): void {
    const answered = new Set(
      [...this.#answers.values()].flatMap((each) => each.files),
    );
    for (const file of files.filter((each) => !answered.has(each))) {
      const text = this.#fs.text(file) ?? "";
      const library = INFERS_TYPE.test(text) && SCHEMA_LIBRARY.exec(text);
      if (library) this.#thread ??= this.#start([[file, library[1]!]]);
    }
  }

  ask<Name extends keyof EvaluationQuestions>(
    question: Name,
    ...args: Parameters<EvaluationQuestions[Name]>
  ): ReturnType<EvaluationQuestions[Name]> | EvaluationFailure {
    const key = JSON.stringify([question, args]);
    if (this.#answers.has(key)) return this.#answers.get(key)!.answer as never;
    if (this.#stuck) return this.#stuck(key);
    try {
      const { channel } = (this.#thread ??= this.#start([]));
      const answer = channel.ask(
        question,
        args as never,
        this.#options.timeLimit * 1000,
      );
      const [start] = args;
      const files =
        typeof start === "string" ? [start] : [start.module, start.from];
      this.#answers.set(key, { answer, files });
      return answer as never;
    } catch (error) {
      const failure = new EvaluationFailure(
        error instanceof TimedOut
          ? `it took more than ${this.#options.timeLimit} seconds`
          : (error as Error).message,
      );
      if (error instanceof NotStarted) this.#stuck = () => failure;
      else if (error instanceof TimedOut)
        this.#stuck = (asked) =>
          asked === key
            ? failure
            : new EvaluationFailure("an earlier one ran out of time");
      return failure;
    }
  }

  canImport(specifier: string, from: string): boolean {
    return !!this.#resolve(specifier, from);
  }

  #resolve(specifier: string, from: string): string | undefined {
    const mode = this.#resolver.modeOf(from, "static");
    return this.#resolver.module(specifier, from, mode)?.resolvedFileName;
  }

  /** Forgets what depended on files that have changed. Gives all whose values may differ now. */
  refresh(files: string[]): Set<string> {
    const affected = new Set(files);
    for (const file of files) this.#modules.delete(file);
    for (const file of affected)
      for (const importer of this.#importers.get(file) ?? [])
        affected.add(importer);
    for (const [key, each] of this.#answers)
      if (each.files.some((file) => affected.has(file)))
        this.#answers.delete(key);
    return affected;
  }

  #start(preloads: WorkerData["preloads"]) {
    const { port1, port2 } = new MessageChannel();
    const signals = new Int32Array(new SharedArrayBuffer(8));
    const script = pathToFileURL(this.#options.script).href;
    const worker = new Worker(STARTER, {
      eval: true,
      workerData: {
        port: port2,
        signals,
        preloads,
        script,
      } satisfies WorkerData,
      transferList: [port2],
      // A catalog must not differ by machine, nor hold a secret.
      env: {},
      execArgv: [],
      stdout: true,
      stderr: true,
    });
    worker.on("error", () => {}).unref();
    const answers: SourceQuestions = {
      outline: (file) => this.#moduleOf(file).outline,
      slice: (file, name) => this.#moduleOf(file).slice(name),
      resolve: (file, specifier) => this.#locate(file, specifier),
    };
    const channel = new Channel<EvaluationQuestions>(
      { port: port1, signals },
      "reader",
      answers,
    );
    return { worker, channel };
  }

  #moduleOf(file: string): SlicedModule {
    let module = this.#modules.get(file);
    if (!module)
      this.#modules.set(
        file,
        (module = new SlicedModule(file, this.#text(file))),
      );
    return module;
  }

  #text(file: string): string {
    const text = this.#fs.text(file);
    if (text === undefined) throw new Error(`${file} does not exist`);
    return text;
  }

  #locate(from: string, specifier: string): Resolution {
    const isPath = isAbsolute(specifier) || specifier.startsWith(".");
    const path = isAbsolute(specifier)
      ? specifier
      : posix.join(posix.dirname(from), specifier);
    const found = isAbsolute(specifier)
      ? specifier
      : this.#resolve(specifier, from);
    const file = found ?? (isPath ? path : "");
    const script = file.replace(DECLARATIONS, ".$1js");
    this.#importers.set(
      script,
      (this.#importers.get(script) ?? new Set<string>()).add(from),
    );
    // The checker knows a script by its declarations.
    if (script !== file) this.#importers.get(script)!.add(file);
    if (file.endsWith(".json")) return { json: this.#text(file) };
    if (!isPath && (!found || file.includes("/node_modules/")))
      return { package: specifier, script };
    // Built CommonJS cannot be cut into declarations, and loads whole as any package does.
    const isCommonJs =
      /\.c?js$/.test(script) && !/^(import|export)\b/m.test(this.#text(script));
    return isCommonJs && script !== file
      ? { package: script }
      : { source: script };
  }
}
