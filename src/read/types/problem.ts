import type { ts } from "ts-morph";
import type { Diagnostic } from "../../model/diagnostic.js";
import { quotePath } from "../../model/wording.js";
import { isInstalled, type ReadContext } from "../read-context.js";

/** One reason why a type cannot be an argument, or a result. */
export interface Problem {
  /** From the type that was being read down to the offending one. */
  path: string[];
  /** Completes a sentence whose subject is the path. */
  reason: string;
  fix: string;
  /** The nearest place that the user can change. */
  node?: ts.Node | undefined;
  /** Unlike a type that JSON cannot carry, this is never just left out. */
  fatal?: true;
  /** A result is no better for it: the model would get an empty object. */
  stopsResults?: true;
  /** Ends at the nearest property or parameter, which is hidden in its turn. */
  hidden?: true;
}

const MAX_PROBLEMS = 8;

/** What reading a type gives in place of a shape. */
export class Refusal {
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    this.problems = problems.slice(0, MAX_PROBLEMS);
  }

  static of(reason: string, fix: string, extra?: Partial<Problem>): Refusal {
    return new Refusal([{ path: [], reason, fix, ...extra }]);
  }

  get isFatal(): boolean {
    return this.problems.some(({ fatal }) => fatal);
  }

  get isHidden(): boolean {
    return this.problems.some(({ hidden }) => hidden);
  }

  get stopsResults(): boolean {
    return this.problems.some(({ stopsResults }) => stopsResults);
  }

  /** The same problems, as seen from the parent type. */
  under(step: string, declaration?: ts.Node): Refusal {
    return new Refusal(
      this.problems.map((problem) => ({
        ...problem,
        path: step ? [step, ...problem.path] : problem.path,
        node: usersOwn(problem.node) ?? usersOwn(declaration),
      })),
    );
  }

  /** Errors, for problems whose paths start at the parameter `root`. */
  toErrors(
    readContext: ReadContext,
    tool: string,
    root: ts.Node,
  ): Diagnostic[] {
    return this.problems.map((problem) => ({
      severity: "error",
      message: `In ${tool}, ${pathText(problem)} ${problem.reason}.`,
      fix: problem.fix,
      at: readContext.positionOf(problem.node ?? root),
    }));
  }
}

/** A place in a package is of no use in a message. */
export function usersOwn(node: ts.Node | undefined): ts.Node | undefined {
  return node && !isInstalled(node.getSourceFile()) ? node : undefined;
}

export function pathText({ path }: Pick<Problem, "path">): string {
  const steps =
    path.length > 12 ? [...path.slice(0, 8), "…", ...path.slice(-3)] : path;
  return quotePath(steps);
}

const CONTEXT_FIX =
  "If your code supplies it rather than the model, make it a parameter marked @context. Otherwise make it optional, or leave it out with Omit.";

export function cannotCarry(what: string, fix = CONTEXT_FIX): Refusal {
  return Refusal.of(`is ${what}, which JSON cannot carry`, fix);
}

export const IMPORT_FIX = process.versions.pnp
  ? "Toolwright cannot read a package's types under Yarn Plug'n'Play. If this one comes from a package, put `nodeLinker: node-modules` in .yarnrc.yml and run `yarn`."
  : "Check its import and the tsconfig, and install or build the package that it comes from.";

export function doesNotResolve(node: ts.Node | undefined): Refusal {
  const name = node ? `\`${node.getText().slice(0, 80)}\`` : "a type";
  return Refusal.of(`uses ${name}, which does not resolve`, IMPORT_FIX, {
    node,
    fatal: true,
    stopsResults: true,
  });
}

export const HOLDS_CONTEXT = Refusal.of(
  "is of a @context type, which the model must not choose",
  "Give it a parameter of its own, beside the model's arguments.",
  { fatal: true },
);

export const HOLDS_HIDDEN = Refusal.of(
  "is of a @hidden type",
  "Make it the type of an optional property.",
  { fatal: true, hidden: true },
);

export const IMPLICIT_ANY = Refusal.of(
  "has no type",
  "Annotate it. Write `unknown` to take any JSON.",
  { fatal: true },
);
