// What the reader and the thread that evaluates schemas say to each other.
import { receiveMessageOnPort, type MessagePort } from "node:worker_threads";
import type { Json } from "../../../model/json.js";
import type {
  ExportedValue,
  SchemaStep,
  Validator,
} from "../../../model/validator.js";

/** A module's export. The name `*` stands for all of them. */
export type Imported = [specifier: string, name: string];

/** What a module declares, without any of its code. */
export interface Outline {
  declared: string[];
  imports: [local: string, from: Imported][];
  exports: [name: string, from: string | Imported][];
  /** The specifiers of `export * from`. */
  stars: string[];
  /** The specifiers of `import "…"`, whose modules may have a `setup`. */
  loads: string[];
  /** Statements that change a schema library, and so come before any schema. */
  setup: string;
}

/** The statements that give some of a module's names their values. */
export interface Slice {
  names: string[];
  code: string;
}

export type Resolution =
  | { source: string }
  | { json: string }
  /** `script` is for a package that `require` cannot find, as it exports only to `import`. */
  | { package: string; script?: string };

/** What the thread may ask while it evaluates. */
export interface SourceQuestions {
  outline(file: string): Outline;
  slice(file: string, name: string): Slice;
  resolve(file: string, specifier: string): Resolution;
}

/** A schema, and a file from which its package can be found. */
export interface SchemaPlace extends ExportedValue {
  from: string;
}

/** A property's name, or `null` for the items of an array. */
export type PartKey = string | null;

export interface Description {
  /** Of its input. Absent if the library has no converter. */
  jsonSchema?: Json;
  timing?: Validator["timing"];
  isZod?: boolean;
  /** The package, if this is a TypeBox schema. */
  typeBox?: string;
}

export type Part =
  | { steps: SchemaStep[]; keepsDefault: boolean }
  /** Completes "It cannot be taken apart, because …". */
  | { obstacle: string };

/** What the reader may ask of the thread. */
export interface EvaluationQuestions {
  describe(schema: SchemaPlace, steps: SchemaStep[]): Description;
  findPart(schema: SchemaPlace, keys: PartKey[]): Part;
  /** The value of an expression at the top level of a file. */
  constant(file: string, code: string): unknown;
}

export interface WorkerData {
  port: MessagePort;
  /** Counts the messages sent to the reader, then those sent to the thread. */
  signals: Int32Array;
  /** Packages to load at once, each with a file that imports it. */
  preloads: [file: string, specifier: string][];
  /** The URL of the thread's own code. */
  script: string;
}

type Message =
  | { question: string; args: unknown[] }
  | { answer: unknown }
  | { failure: string }
  | { notStarted: string };

export const NOT_STANDARD = "it is no Standard Schema";
export const NO_THREAD = "the thread that evaluates schemas did not start";
export const UNCHECKABLE = "TypeBox cannot check values against its";

export class TimedOut extends Error {}

export class NotStarted extends Error {}

/** Loads the thread's code. The reader is blocked, and would not see an `error` event. */
export const STARTER = `
  const { port, signals, script } = require("node:worker_threads").workerData;
  import(script).catch((error) => {
    port.postMessage({ notStarted: error.message });
    Atomics.add(signals, 0, 1);
    Atomics.notify(signals, 0);
  });`;

/** One end of a blocking channel: reading types is synchronous, and so is `require`. */
export class Channel<Theirs> {
  readonly #port: MessagePort;
  readonly #signals: Int32Array;
  readonly #end: 0 | 1;
  readonly #answers: Record<string, (...args: never[]) => unknown>;

  constructor(
    { port, signals }: Pick<WorkerData, "port" | "signals">,
    end: "reader" | "thread",
    answers: object,
  ) {
    this.#port = port;
    this.#signals = signals;
    this.#end = end === "reader" ? 0 : 1;
    this.#answers = answers as never;
  }

  ask<Name extends keyof Theirs & string>(
    question: Name,
    args: Theirs[Name] extends (...args: infer A) => unknown ? A : never,
    timeLimit = Infinity,
  ): Theirs[Name] extends (...args: never) => infer R ? R : never {
    this.#send({ question, args });
    return this.serve(performance.now() + timeLimit) as never;
  }

  /** Answers the other end's questions until an answer comes from there. */
  serve(deadline = Infinity): unknown {
    for (;;) {
      const message = this.#receive(deadline);
      if ("answer" in message) return message.answer;
      if ("failure" in message) throw new Error(message.failure);
      if ("notStarted" in message)
        throw new NotStarted(`${NO_THREAD} (${message.notStarted})`);
      try {
        const args = message.args as never[];
        this.#send({ answer: this.#answers[message.question]!(...args) });
      } catch (error) {
        this.#send({ failure: (error as Error)?.message ?? String(error) });
      }
    }
  }

  #send(message: Message): void {
    this.#port.postMessage(message);
    Atomics.add(this.#signals, 1 - this.#end, 1);
    Atomics.notify(this.#signals, 1 - this.#end);
  }

  #receive(deadline: number): Message {
    for (;;) {
      const seen = Atomics.load(this.#signals, this.#end);
      const received = receiveMessageOnPort(this.#port);
      if (received) return received.message as Message;
      const left = deadline - performance.now();
      if (Atomics.wait(this.#signals, this.#end, seen, left) === "timed-out")
        throw new TimedOut();
    }
  }
}
