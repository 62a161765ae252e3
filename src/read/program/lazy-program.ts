import { ts } from "ts-morph";
import { counted } from "../../model/wording.js";
import { shownPath } from "../../support/shown-path.js";
import { isInPackage } from "../../support/tracked-fs.js";
import { resolveLiteral } from "./compiler-host.js";
import { settleSymlinks } from "./compiler-internals.js";
import {
  GLOBALS_MODULE,
  GlobalTripwires,
  heldBackDeclarations,
  isPolyfill,
} from "./global-tripwires.js";
import { isHostLibrary, LIBRARY_FOLDER } from "./library.js";
import { Patience } from "./patience.js";
import type { Resolver } from "./resolver.js";
import type { Survey } from "./survey.js";

/** Refers to the libraries that any file of the whole program refers to. */
const REFERENCES = `${LIBRARY_FOLDER}/references.d.ts`;

const LIBRARY_REFERENCE = /^\/\/\/\s*<reference lib=.*/gm;

/** How many imports deep, and how much text, a guess may open. */
const AHEAD_STEPS = 2;
const AHEAD_BYTES = 1_000_000;

/** Stands for the globals in the list of what was opened. */
const GLOBALS = "the globals";

/**
 * A program that holds only the files which the checker turns out to need.
 *
 * Its imports start unresolved. The checker asks for an import's file only when
 * it needs something from it; if that file is not open, the attempt is thrown
 * away and made again with the file. So the attempt that counts has never met
 * a closed import, and has seen what it would see in the whole program.
 */
export class LazyProgram {
  /** Each open file, and why it was opened. */
  readonly opened = new Map<string, string>();
  readonly #resolver: Resolver;
  readonly #host: ts.CompilerHost;
  #survey: Survey;
  /** Opened on a guess, and not needed so far. */
  readonly #ahead = new Set<string>();
  #tripwires: GlobalTripwires | undefined;
  /** The files that the checker went to from each, in the last attempt. */
  #followed = new Map<string, Set<string>>();
  /** How many files were open when the attempt began. */
  #openAtStart = 0;
  #phase: "creating" | "reading" | "done" = "done";

  constructor(survey: Survey, resolver: Resolver, host: ts.CompilerHost) {
    this.#survey = survey;
    this.#resolver = resolver;
    this.#host = {
      ...host,
      readFile: (path) => this.#textOf(path),
      resolveModuleNameLiterals: (literals, _from, _ref, _options, file) =>
        literals.map((literal) => {
          const follow = () => this.#follow(literal, file);
          return {
            get resolvedModule() {
              return follow();
            },
          };
        }),
    };
    if (resolver.options.noLib) this.#openGlobals("there is no library");
  }

  /** Runs `attempt` until it needs no more files. It must have no side effects. */
  read<T>(attempt: (program: ts.Program, beforeFile: () => void) => T): T {
    const patience = new Patience();
    try {
      for (;;) {
        const program = this.#complete();
        settleSymlinks(program);
        const size = (this.#openAtStart = this.opened.size);
        const isComplete = () => this.opened.size === size;
        this.#followed = new Map();
        this.#phase = "reading";
        try {
          program.getTypeChecker();
          const result = isComplete()
            ? attempt(program, patience.watch(this.opened))
            : undefined;
          if (isComplete()) return result as T;
        } catch (error) {
          if (isComplete()) throw error;
        }
        this.#openAhead([...this.opened.keys()].slice(size));
      }
    } finally {
      this.#phase = "done";
    }
  }

  /** If called during an attempt, and the file was not open, another follows. */
  open(file: string, reason: string): void {
    if (this.opened.has(file) && !this.#ahead.delete(file)) return;
    this.opened.set(file, reason);
    const survey = this.#survey;
    const known = survey.globals.size;
    survey.add(file);
    // The wires were set for those that were known then.
    if (this.#tripwires && survey.globals.size > known)
      this.#openGlobals(`${shownPath(file)} brings more`);
    const { declares = [], globals } = survey.outlineOf(file);
    if (globals || declares.length > 0)
      this.#openGlobals(`${shownPath(file)} declares some`);
    for (const name of declares)
      this.#openAmbient(name, `also declares "${name}"`);
    // The checker cannot look up one name in a module without all of these.
    for (const other of survey.starExportsOf(file))
      this.open(other, `${shownPath(file)} exports all of it`);
  }

  /** Opens a file, and notes that another depends on it. */
  openFor(user: string, file: string, reason: string): void {
    this.#followed.set(
      user,
      (this.#followed.get(user) ?? new Set<string>()).add(file),
    );
    this.open(file, reason);
  }

  /** Goes on with a new survey that has the same summary. */
  resurvey(survey: Survey): void {
    this.#survey = survey;
    for (const file of this.opened.keys())
      if (file !== GLOBALS) survey.add(file);
  }

  /** What `--verbose` says of a reading of `files`, before which `skipped` files were open. */
  explain(skipped: number, files: string[]): string[] {
    const { opened } = this;
    const count = opened.size - Number(opened.has(GLOBALS));
    const name = (file: string) => (file === GLOBALS ? file : shownPath(file));
    return [
      ...[...opened]
        .slice(skipped)
        .map(([file, reason]) => `Opened ${name(file)}: ${reason}`),
      `Read the tools in ${counted(files.length, "file")}, with ${count} of ${this.#survey.order.size} files open.`,
    ];
  }

  /** The files that the last reading of a file can have depended on. */
  dependenciesOf(file: string): Set<string> {
    const files = [...this.opened.keys()].filter((each) => each !== GLOBALS);
    const found = new Set([
      file,
      ...files.filter((each) => this.#survey.actsFromAfar(each)),
    ]);
    for (const each of found)
      for (const next of this.#followed.get(each) ?? []) found.add(next);
    return found;
  }

  /** A program of the open files, and of whatever can change their types from afar. */
  #complete(): ts.Program {
    this.#phase = "creating";
    this.#openAugmentations();
    const program = this.#create();
    if (this.opened.has(GLOBALS)) return program;

    const isOwn = ({ fileName }: ts.SourceFile) => this.opened.has(fileName);
    const files = program.getSourceFiles();
    const tripwires = (this.#tripwires ??= new GlobalTripwires(
      files.filter((file) => !isOwn(file)),
      heldBackDeclarations(this.#survey, files),
    ));
    if (tripwires.cover(files.filter(isOwn))) return this.#create();
    this.#openGlobals("a file may use them unnoticed");
    return this.#complete();
  }

  #create(): ts.Program {
    const { order, globals } = this.#survey;
    const polyfills = [...globals].filter(isPolyfill);
    const files = [...new Set([...this.opened.keys(), ...polyfills])]
      .filter((file) => file !== GLOBALS)
      .sort((a, b) => order.get(a)! - order.get(b)!);
    return ts.createProgram({
      rootNames: [
        REFERENCES,
        ...files,
        ...(this.#tripwires?.files.keys() ?? []),
      ],
      options: { ...this.#resolver.options, noResolve: true, types: [] },
      host: this.#host,
    });
  }

  #follow(
    literal: ts.StringLiteralLike,
    importer: ts.SourceFile,
  ): ts.ResolvedModuleFull | undefined {
    // The program asks about every import, and the checker about those that it needs.
    if (this.#phase === "creating") return undefined;
    if (this.#phase === "done")
      throw new Error("The checker was used after reading had ended.");
    const [{ text: specifier }, { fileName: from }] = [literal, importer];
    if (specifier === GLOBALS_MODULE) {
      // Past a closed import, the checker looks for that file's names among the globals.
      if (this.opened.size === this.#openAtStart)
        this.#openGlobals("a type uses one");
      return undefined;
    }

    const reason = `${shownPath(from)} needs "${specifier}"`;
    // An ambient module comes before any file.
    const ambient = this.#survey.ambientModules.get(specifier);
    if (ambient?.some((file) => !this.opened.has(file)))
      return void this.#openAmbient(specifier, reason);
    const module = resolveLiteral(this.#resolver, literal, importer);
    const file = this.#resolver.typedFile(module);
    // An augmentation does not bring its target into a program.
    if (
      file &&
      ts.isModuleDeclaration(literal.parent) &&
      !this.#survey.order.has(file)
    )
      return undefined;
    if (file) {
      this.#resolver.linked.assertKeepsComments(file);
      this.openFor(from, file, reason);
    } else
      for (const name of this.#survey.ambientModules.keys())
        if (name.includes("*")) this.#openAmbient(name, reason);
    return module;
  }

  /**
   * A package's declarations import nothing but types, so the checker is likely
   * to go on to those. Parsing some in vain costs less than another attempt.
   */
  #openAhead(needed: string[]): void {
    const survey = this.#survey;
    let [files, budget] = [needed, AHEAD_BYTES];
    for (let step = 0; step < AHEAD_STEPS; step++) {
      const next = new Set(
        files.filter(isInPackage).flatMap((file) => survey.usedBy(file)),
      );
      files = [...next].filter(
        (file) => !this.opened.has(file) && !survey.actsFromAfar(file),
      );
      for (const file of files) budget -= survey.sizeOf(file);
      if (budget < 0) return;
      for (const file of files) {
        this.opened.set(file, "was likely to be needed next");
        this.#ahead.add(file);
      }
    }
  }

  #openAmbient(name: string, reason: string): void {
    for (const file of this.#survey.ambientModules.get(name) ?? [])
      this.open(file, reason);
  }

  #openGlobals(reason: string): void {
    if (!this.opened.has(GLOBALS)) this.opened.set(GLOBALS, reason);
    this.#tripwires = undefined;
  }

  /** What a module is given also goes to the declarations that it only passes on. */
  #openAugmentations(): void {
    const survey = this.#survey;
    const isOpen = (file: string) => this.opened.has(file);
    for (let size = 0; size < this.opened.size;) {
      size = this.opened.size;
      if (isOpen(GLOBALS))
        for (const file of survey.globals) this.open(file, "declares globals");
      for (const { file, specifier, target } of survey.augmentations) {
        if (isOpen(file) || !survey.order.has(target)) continue;
        const isDue =
          !isInPackage(target) ||
          survey.ambientModules.has(specifier) ||
          [...survey.withImports(target)].some(isOpen);
        if (!isDue) continue;
        this.open(file, `adds to ${shownPath(target)}`);
        this.open(target, `${shownPath(file)} adds to it`);
      }
    }
  }

  #textOf(path: string): string | undefined {
    if (path === REFERENCES)
      return Array.from(
        this.#survey.libraries,
        (name) => `/// <reference lib="${name}" />\n`,
      ).join("");
    const text =
      this.#tripwires?.files.get(path) ?? this.#resolver.host.readFile(path);
    const isHeldBack = isHostLibrary(path) && !this.opened.has(GLOBALS);
    return isHeldBack
      ? (text?.match(LIBRARY_REFERENCE) ?? []).join("\n")
      : text;
  }
}
