import type { TrackedFs } from "../../support/tracked-fs.js";
import { Interner } from "../../model/intern.js";
import { reachable } from "../../model/shape.js";
import type { Naming, Tool } from "../../model/tool.js";
import { marksIn } from "../tools/declarations.js";
import { Needs } from "./needs.js";
import { readMarks, type Found } from "../read-declarations.js";
import { NeedsWholeProject, ReadContext } from "../read-context.js";
import type { SourceProject } from "./tsconfig.js";
import { Workspace } from "./workspace.js";

/** Code that changes types declared elsewhere. */
const AUGMENTS_MODULE = /\bdeclare\s+module\s*["']([^"'*]+)["']/g;
const ADDS_GLOBALS =
  /\bdeclare\s+global\b|\/\/\/\s*<reference|^import\s*["'][^."']|^interface\s+(Array|String|Object|JSON|Promise|Date)\b/m;

/**
 * The shortcut: loads only the files that signatures need and, after an edit,
 * reads only the tools that it can affect. Gives nothing wherever reading the
 * whole project might end differently.
 */
export class NarrowReader {
  readonly #project: SourceProject;
  readonly #inputs: TrackedFs;
  readonly #naming: Naming;
  readonly #workspace: Workspace;
  /** Kept, so that tools read at different times still share equal shapes. */
  readonly #interner = new Interner();
  readonly #edited = new Set<string>();
  #last: { files: string[]; tools: Tool[] } | undefined;
  #infers = false;

  constructor(project: SourceProject, inputs: TrackedFs, naming: Naming) {
    this.#project = project;
    this.#inputs = inputs;
    this.#naming = naming;
    this.#workspace = new Workspace(project, inputs, true);
  }

  refresh(file: string): void {
    this.#workspace.refresh(file);
    this.#edited.add(file);
  }

  read(files: string[]): Found | undefined {
    const last = this.#last;
    const affected = this.#workspace.withImporters(this.#edited);
    this.#last = undefined;
    this.#edited.clear();
    if (this.#someFile((text, file) => this.#augmentsOwnFile(text, file)))
      return undefined;
    try {
      const found =
        (last?.files.join() === files.join() &&
          this.#reread(files, last.tools, affected)) ||
        this.#read(files);
      if (this.#infers && this.#someFile((text) => ADDS_GLOBALS.test(text)))
        return undefined;
      if (found.diagnostics.length === 0)
        this.#last = { files, tools: found.tools };
      return found;
    } catch (error) {
      if (error instanceof NeedsWholeProject) return undefined;
      throw error;
    }
  }

  #read(files: string[]): Found {
    for (let wanted: Iterable<string> = files; ;) {
      this.#workspace.open(wanted);
      const reading = new ReadContext(this.#workspace.program);
      const marks = marksIn(reading, files);
      const needs = new Needs(reading, this.#workspace, marks);
      this.#infers ||= needs.infers;
      if (needs.files.size === 0)
        return readMarks(reading, marks, this.#naming, this.#interner);
      wanted = needs.files;
    }
  }

  #reread(
    files: string[],
    earlier: Tool[],
    affected: Set<string>,
  ): Found | undefined {
    const fresh = this.#read(files.filter((file) => affected.has(file)));
    const isAffected = (tool: Tool) => affected.has(tool.source.file);
    // Which tool meets a type first decides where it warns, and how its recursion is tied.
    if (
      fresh.diagnostics.length > 0 ||
      [...fresh.tools, ...earlier.filter(isAffected)].some(isRecursive)
    )
      return undefined;
    const order = new Map(files.map((file, i) => [file, i]));
    const tools = [
      ...earlier.filter((tool) => !isAffected(tool)),
      ...fresh.tools,
    ];
    return {
      tools: tools.toSorted(
        (a, b) => order.get(a.source.file)! - order.get(b.source.file)!,
      ),
      diagnostics: [],
    };
  }

  #someFile(test: (text: string, file: string) => boolean): boolean {
    return this.#project.files.some((file) =>
      test(this.#inputs.text(file) ?? "", file),
    );
  }

  #augmentsOwnFile(text: string, file: string): boolean {
    return [...text.matchAll(AUGMENTS_MODULE)].some(([, name]) =>
      this.#workspace.owns(
        this.#workspace.resolve(name!, file)?.resolvedFileName ?? "",
      ),
    );
  }
}

function isRecursive(tool: Tool): boolean {
  return [tool.arguments, tool.result ?? tool.arguments].some((shape) =>
    [...reachable(shape)].some(({ kind }) => kind === "ref"),
  );
}
