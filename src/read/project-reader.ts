import { posix } from "node:path";
import { ts } from "ts-morph";
import type { Config } from "../config.js";
import type { Diagnostic } from "../model/diagnostic.js";
import type { Answer } from "../model/answer.js";
import { Interner } from "../model/intern.js";
import { reachable } from "../model/shape.js";
import type { Tool } from "../model/tool.js";
import {
  isInPackage,
  isInside,
  type TrackedFs,
} from "../support/tracked-fs.js";
import { shownPath } from "../support/shown-path.js";
import { createHost } from "./program/compiler-host.js";
import { LazyProgram } from "./program/lazy-program.js";
import { PackageExports, type FileOpener } from "./program/package-exports.js";
import { Resolver } from "./program/resolver.js";
import { Survey } from "./program/survey.js";
import type { SourceProject } from "./program/tsconfig.js";
import { ReadContext } from "./read-context.js";
import { byPlace, readDeclarations, type Found } from "./read-declarations.js";
import { Evaluator } from "./validators/evaluate/evaluator.js";

/** The last reading, and the files that each tool file depended on in it. */
interface Kept {
  found: Found;
  dependencies: Map<string, Set<string>>;
}

/** Reads the tools of one tsconfig and, after an edit, only those that it touches. */
export class ProjectReader {
  readonly project: SourceProject;
  readonly resolver: Resolver;
  readonly #config: Config;
  readonly #fs: TrackedFs;
  readonly #host: ts.CompilerHost;
  /** Kept, so that tools read at different times still share equal shapes. */
  readonly #interner = new Interner();
  readonly #evaluator: Evaluator;
  readonly #edited = new Set<string>();
  #survey: Survey | undefined;
  #program: LazyProgram | undefined;
  #kept: Kept | undefined;

  constructor(project: SourceProject, config: Config, fs: TrackedFs) {
    this.project = project;
    this.#config = config;
    this.#fs = fs;
    this.resolver = new Resolver(project, fs);
    this.#host = createHost(this.resolver);
    this.#evaluator = new Evaluator(fs, this.resolver);
  }

  get survey(): Survey {
    return (this.#survey ??= new Survey(
      this.project.sources,
      this.resolver,
      this.#fs,
    ));
  }

  /** The project's own source files. */
  files(): string[] {
    const { listsEntryPoints, sources, tsconfig } = this.project;
    if (!listsEntryPoints) return sources.files;
    return [...this.survey.order.keys()].filter(
      (file) =>
        isInside(posix.dirname(tsconfig), file) &&
        !isInPackage(file) &&
        !isInside(this.#config.out, file),
    );
  }

  /** Takes in the new text of files. */
  refresh(files: string[], hasNewOutlines: boolean): void {
    // A rule may come from a file that no type depends on.
    for (const file of this.#evaluator.refresh(files)) this.#edited.add(file);
    if (!hasNewOutlines) return;
    const before = this.#survey?.summary();
    this.#survey = undefined;
    if (this.survey.summary() === before) this.#program?.resurvey(this.survey);
    else this.#program = this.#kept = undefined;
  }

  read(files: string[], explain?: (line: string) => void): Found {
    const kept = this.#kept;
    const isTouched = (file: string) =>
      [...this.#edited].some((each) => kept!.dependencies.get(file)!.has(each));
    const isSameFiles =
      [...(kept?.dependencies.keys() ?? [])].join() === files.join();
    const touched = kept && isSameFiles ? files.filter(isTouched) : undefined;
    this.#kept = undefined;
    this.#edited.clear();
    this.#kept =
      (touched && this.#readAgain(kept!, touched, explain)) ??
      this.#read(files, explain);
    return this.#kept.found;
  }

  /** Reads from the program as the compiler would load it, which tests compare with. */
  readWholeProgram(files: string[]): Found {
    const roots = new Set([...this.project.sources.files, ...files]);
    for (;;) {
      const { size } = roots;
      const program = ts.createProgram(
        [...roots],
        this.resolver.options,
        this.#host,
      );
      for (const { fileName } of program.getSourceFiles())
        for (const other of this.resolver.linked.declarationsBeside(fileName))
          roots.add(other);
      const open = (file: string) =>
        program.getSourceFile(file) ?? void roots.add(file);
      const found = this.#evaluator.during(files, () =>
        this.#readFrom(program, files, open),
      );
      if (roots.size === size) return found;
    }
  }

  #read(files: string[], explain?: (line: string) => void): Kept {
    const program = (this.#program ??= new LazyProgram(
      this.survey,
      this.resolver,
      this.#host,
    ));
    const openBefore = program.opened.size;
    for (const file of files) program.open(file, "may hold tools");
    const attempt = (each: ts.Program, beforeFile: () => void) => {
      const open: FileOpener = (file, user) => {
        program.openFor(user, file, `may export a tool of ${shownPath(user)}`);
        return each.getSourceFile(file);
      };
      return this.#readFrom(each, files, open, beforeFile);
    };
    const found = this.#evaluator.during(files, () => program.read(attempt));
    for (const line of explain ? program.explain(openBefore, files) : [])
      explain!(line);
    const dependencies = new Map(
      files.map((file) => [file, program.dependenciesOf(file)]),
    );
    return { found, dependencies };
  }

  #readFrom(
    program: ts.Program,
    files: string[],
    open: FileOpener,
    beforeFile?: () => void,
  ): Found {
    const readContext = new ReadContext(program);
    const packages = new PackageExports(
      this.#fs,
      this.resolver,
      readContext.checker,
      open,
    );
    const found = readDeclarations(
      readContext,
      files,
      this.#config,
      {
        interner: this.#interner,
        evaluator: this.#evaluator,
        packages,
      },
      beforeFile,
    );
    for (const marked of markedIn(found)) {
      const { source } = marked;
      const target = "callee" in marked ? marked.callee : marked;
      const [name, ...members] = target.path;
      const exported = packages.find(source.file, name!);
      if (exported && "message" in exported)
        found.diagnostics.push({ severity: "error", at: source, ...exported });
      else if (exported) {
        target.specifier = exported.specifier;
        target.path = [...exported.path, ...members];
      }
    }
    return found;
  }

  /** Nothing, if the touched tools cannot be read apart from the rest. */
  #readAgain(
    kept: Kept,
    touched: string[],
    explain?: (line: string) => void,
  ): Kept | undefined {
    if (touched.length === 0) return kept;
    const fresh = this.#read(touched, explain);
    const dependencies = new Map([...kept.dependencies, ...fresh.dependencies]);
    const isTouched = ({ source }: Marked) => touched.includes(source.file);
    const replaced = markedIn(kept.found).filter(isTouched);
    const concerns =
      (files: string[]) =>
      ({ at }: Diagnostic) =>
        !at || files.some((file) => kept.dependencies.get(file)!.has(at.file));
    const untouched = [...dependencies.keys()].filter(
      (file) => !touched.includes(file),
    );
    const outdated = kept.found.diagnostics.filter(concerns(touched));
    // Which tool meets a shared type first decides whose name is in a warning, and how its recursion is tied.
    if (
      [...outdated, ...fresh.found.diagnostics].some(concerns(untouched)) ||
      [...markedIn(fresh.found), ...replaced].some(isRecursive)
    )
      return undefined;
    const diagnostics = [
      ...kept.found.diagnostics.filter((each) => !outdated.includes(each)),
      ...fresh.found.diagnostics,
    ].sort(byPlace);
    const order = [...dependencies.keys()];
    const merge = <Item extends Marked>(old: Item[], added: Item[]): Item[] =>
      [...old.filter((item) => !isTouched(item)), ...added].sort(
        (a, b) => order.indexOf(a.source.file) - order.indexOf(b.source.file),
      );
    const tools = merge(kept.found.tools, fresh.found.tools);
    const answers = merge(kept.found.answers, fresh.found.answers);
    return { found: { tools, answers, diagnostics }, dependencies };
  }
}

type Marked = Tool | Answer;

const markedIn = ({ tools, answers }: Found): Marked[] => [
  ...tools,
  ...answers,
];

function isRecursive(marked: Marked): boolean {
  const roots =
    "shape" in marked
      ? [marked.shape]
      : [marked.arguments, marked.result ?? marked.arguments];
  return roots.some((shape) =>
    [...reachable(shape)].some(({ kind }) => kind === "ref"),
  );
}
