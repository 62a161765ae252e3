import { ts } from "ts-morph";
import {
  clashIn,
  combineTags,
  CONSTRAINTS,
  listConstraints,
  type Constraints,
} from "../../model/constraints.js";
import type { Interner } from "../../model/intern.js";
import { matchesShape } from "../../model/matches-shape.js";
import type { RefShape, Shape } from "../../model/shape.js";
import { joinText } from "../../model/wording.js";
import { HiddenProperties } from "./results/hidden.js";
import type { LostTypes } from "./results/lost-types.js";
import { readKind } from "./kinds.js";
import {
  combineAnnotations,
  type AnnotationReader,
  type ValueAnnotations,
} from "../comments/annotations.js";
import {
  cannotCarry,
  doesNotResolve,
  HOLDS_CONTEXT,
  HOLDS_HIDDEN,
  pathText,
  Refusal,
} from "./problem.js";
import {
  builtinName,
  isInstalled,
  isUndefined,
  isUnresolved,
  membersOf,
  type ReadContext,
} from "../read-context.js";
import type { TypeSite } from "./scopes.js";
import { typeId } from "../program/compiler-internals.js";
import { readUnion } from "./unions.js";
import type { SourceFollower, TypeOrigin } from "./type-origin.js";
import type { PackageExports } from "../program/package-exports.js";
import type { Evaluator } from "../validators/evaluate/evaluator.js";
import type { SchemaTypeReader } from "../validators/index.js";

export type ShapeOrRefusal = Shape | Refusal;

/** What the reader of arguments and the reader of results have in common. */
export interface Shared {
  readContext: ReadContext;
  annotationReader: AnnotationReader;
  source: SourceFollower;
  interner: Interner;
  evaluator: Evaluator;
  packages: PackageExports;
}

/** How often a generic type may nest in itself before it counts as endless. */
const MAX_SELF_NESTING = 64;

const NO_LITERAL_LEFT = Refusal.of(
  "has no value that meets its tags",
  "Loosen the tags, or remove them.",
  { fatal: true },
);

/** Reads the checker's types into shapes, for arguments or for results. */
export class ShapeReader {
  readonly readContext: ReadContext;
  readonly annotationReader: AnnotationReader;
  readonly source: SourceFollower;
  /** What JSON cannot carry is left out of a result, where an argument is refused. */
  readonly isResult: boolean;
  /** What one tool's inferred types stand for. */
  readonly lost: LostTypes | undefined;
  readonly evaluator: Evaluator;
  readonly packages: PackageExports;
  /** Absent where no type can come from a schema, or its schema is not to run. */
  schemas: SchemaTypeReader | undefined;
  readonly hidden = new HiddenProperties(this);
  /** The tool and the declarations on the way to the type being read. */
  tool = "";
  readonly trail: [step: string, declaration: ts.Node | undefined][] = [];
  readonly #shared: Shared;
  readonly #done = new Map<string, ShapeOrRefusal>();
  readonly #underWay = new Map<string, { ref?: RefShape }>();
  readonly #nesting = new Map<ts.Symbol | undefined, number>();

  constructor(shared: Shared, isResult: boolean, lost?: LostTypes) {
    this.readContext = shared.readContext;
    this.annotationReader = shared.annotationReader;
    this.source = shared.source;
    this.evaluator = shared.evaluator;
    this.packages = shared.packages;
    this.#shared = shared;
    this.lost = lost;
    this.isResult = isResult;
  }

  /** A reader for one tool, since what it learns is not true of the others. */
  knowing(lost: LostTypes): ShapeReader {
    return new ShapeReader(this.#shared, this.isResult, lost);
  }

  /** Reads a part of a larger type: a property, an item, a parameter. */
  readPart(
    step: string,
    declaration: ts.Node | undefined,
    type: ts.Type,
    origin: TypeOrigin | undefined,
    outer?: ValueAnnotations,
  ): ShapeOrRefusal {
    return this.under(step, declaration, () =>
      this.read(membersOf(type), origin, outer),
    );
  }

  /** Takes one step down a type, which warnings and refusals then name. */
  under(
    step: string,
    declaration: ts.Node | undefined,
    read: () => ShapeOrRefusal,
  ): ShapeOrRefusal {
    this.trail.push([step, declaration]);
    const outcome = read();
    this.trail.pop();
    return outcome instanceof Refusal
      ? outcome.under(step, declaration)
      : outcome;
  }

  /** A result needs only the checker's type, and can do without a package's part. */
  minds(unresolved: ts.Node): boolean {
    if (!this.isResult) return true;
    if (isInstalled(unresolved.getSourceFile())) return false;
    return isUnresolved(this.readContext.checker.getTypeAtLocation(unresolved));
  }

  follow(site: TypeSite | undefined): TypeOrigin | undefined {
    return site && this.source.follow(site);
  }

  /** Reads the union of `members`, which are written at `written`. */
  read(
    members: readonly ts.Type[],
    origin: TypeOrigin | undefined,
    outer?: ValueAnnotations,
  ): ShapeOrRefusal {
    const outcome = this.#readChecked(
      members.filter((type) => !isUndefined(type)),
      origin,
      outer,
    );
    if (!(outcome instanceof Refusal) || !this.isResult) return outcome;
    return outcome.isHidden || outcome.stopsResults ? outcome : this.opaque();
  }

  /** A result that no schema describes. It shows no more than these forms do. */
  opaque(...forms: Shape[]): Shape {
    const anything = this.intern({ kind: "any", opaque: true });
    if (forms.length === 0) return anything;
    const members = [...forms.map((form) => this.intern(form)), anything];
    return this.intern({ kind: "union", members });
  }

  #readChecked(
    types: ts.Type[],
    origin: TypeOrigin | undefined,
    outer: ValueAnnotations | undefined,
  ): ShapeOrRefusal {
    if (origin?.annotations?.hidden) return HOLDS_HIDDEN;
    if (origin?.annotations?.context && !this.isResult) return HOLDS_CONTEXT;
    const isBroken = types.some(isUnresolved);
    const missing =
      origin && (origin.unresolved ?? this.source.unresolvedIn(origin.node));
    if (isBroken || (missing && this.minds(missing)))
      return doesNotResolve(missing);
    const type = types[0];
    if (!type)
      return cannotCarry("undefined", "Use null for a value that is empty.");
    const annotations = combineAnnotations(outer, origin?.annotations);
    const isUnion =
      types.length > 1 || (origin && ts.isUnionTypeNode(origin.node));
    const isComposite =
      type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
    const readPlain = (): ShapeOrRefusal =>
      isUnion
        ? readUnion(this, types, origin)
        : isComposite
          ? this.#withinNesting(type, () => readKind(this, type, origin))
          : readKind(this, type, origin);
    const bySchema = this.schemas?.find(types, origin);
    const read = (): ShapeOrRefusal =>
      this.#finish(bySchema?.read() ?? readPlain(), origin, annotations);
    if (!(isUnion || isComposite)) return read();

    const ids = types.map(typeId);
    const place =
      origin &&
      (origin.symbol ? origin.scope?.id : this.source.scopes.keyOf(origin));
    const key = `${ids} ${place} ${bySchema?.key} ${origin?.name} ${annotations ? JSON.stringify(annotations) : ""}`;
    return this.#once(key, origin?.name || nameOf(type), read);
  }

  /** Reads each type once, and ties a knot where it refers to itself. */
  #once(
    key: string,
    name: string | undefined,
    read: () => ShapeOrRefusal,
  ): ShapeOrRefusal {
    const known = this.#done.get(key);
    if (known) return known;
    const pending = this.#underWay.get(key);
    if (pending)
      return (pending.ref ??= {
        kind: "ref",
        name: name ?? "Node",
        target: { kind: "any" },
      });

    const knot: { ref?: RefShape } = {};
    const doneBefore = this.#done.size;
    this.#underWay.set(key, knot);
    let outcome = read();
    this.#underWay.delete(key);
    if (knot.ref && outcome instanceof Refusal) {
      // Whatever was read meanwhile may rely on the type that just failed.
      for (const [later, shape] of [...this.#done].slice(doneBefore))
        if (!(shape instanceof Refusal)) this.#done.delete(later);
    } else if (knot.ref) outcome = Object.assign(knot.ref, { target: outcome });
    this.#done.set(key, outcome);
    return outcome;
  }

  /** Stops a generic that grows as it recurses, as `T<X[]>` does inside `T<X>`. */
  #withinNesting(type: ts.Type, read: () => ShapeOrRefusal): ShapeOrRefusal {
    const symbol = type.getSymbol();
    const depth = this.#nesting.get(symbol) ?? 0;
    if (!symbol || builtinName(symbol)) return read();
    if (depth >= MAX_SELF_NESTING) {
      // Nor do its other branches get to grow, which would take exponential time.
      this.#nesting.set(symbol, Infinity);
      const fix =
        "Make it refer to itself with the same type arguments, or write out the levels that you need.";
      return Refusal.of(
        `never ends: \`${nameOf(type) ?? "its type"}\` grows at each level`,
        fix,
        { fatal: true },
      );
    }
    this.#nesting.set(symbol, depth + 1);
    const outcome = read();
    if (depth === 0 || this.#nesting.get(symbol) !== Infinity)
      this.#nesting.set(symbol, depth);
    return outcome;
  }

  /** Adds the name, the description and the constraints that fit. */
  #finish(
    outcome: ShapeOrRefusal,
    origin: TypeOrigin | undefined,
    annotations: ValueAnnotations | undefined,
  ): ShapeOrRefusal {
    if (outcome instanceof Refusal || outcome.kind === "ref") return outcome;
    const name = origin?.name;
    if (!name && !annotations) return this.intern(outcome);
    const description = joinText(annotations?.description, outcome.description);
    const named = { ...outcome, name: name || outcome.name, description };
    // A result is described, not policed: a client would reject one that strays.
    const constraints = this.isResult ? undefined : annotations?.constraints;
    return constraints
      ? this.constrain(named, constraints)
      : this.intern(named);
  }

  /** Applies each constraint to the shape, or the members of a union, that it fits. */
  constrain(shape: Shape, constraints: Constraints): ShapeOrRefusal {
    const clash = clashIn(combineTags(shape.constraints, constraints));
    if (clash)
      return Refusal.of(
        `has both ${clash}, and only one can hold`,
        "Remove one of them, or use a plain string in place of the alias.",
        { fatal: true },
      );
    const { choices, ...others } = constraints;
    if (choices && shape.kind === "array") {
      const items = this.constrain(shape.items, { choices });
      if (items instanceof Refusal) return items;
      return this.constrain({ ...shape, items }, others);
    }
    if (shape.kind === "union") {
      const outcomes = shape.members
        .map((member) => this.constrain(member, constraints))
        .filter((outcome) => outcome !== NO_LITERAL_LEFT);
      const refusal = outcomes.find((outcome) => outcome instanceof Refusal);
      if (refusal) return refusal;
      const members = outcomes as Shape[];
      if (members.length > 1) return this.intern({ ...shape, members });
      const { validators = members[0]?.validators } = shape;
      return members[0]
        ? this.intern({ ...members[0], validators })
        : NO_LITERAL_LEFT;
    }
    if (shape.kind === "enum") {
      const members = shape.members.filter(({ value }) =>
        matchesShape({ kind: "any", constraints }, value),
      );
      return members.length > 0
        ? this.intern({ ...shape, members })
        : NO_LITERAL_LEFT;
    }
    const own = fitting(
      constraints,
      shape.kind === "tuple" ? "array" : shape.kind,
    );
    if (!own) return this.intern(shape);
    return this.intern({
      ...shape,
      constraints: combineTags(shape.constraints, own),
    });
  }

  intern<S extends Shape>(shape: S): S {
    return this.#shared.interner.intern(shape);
  }

  /** Warns that an optional part of the type being read is left out. */
  leaveOut({ problems: [problem] }: Refusal, what: string): void {
    const path = [...this.trail.map(([step]) => step), ...problem!.path];
    const declarations = this.trail.map(([, declaration]) => declaration);
    const node =
      problem!.node ??
      declarations.findLast((own) => own && !isInstalled(own.getSourceFile()));
    this.readContext.report({
      severity: "warning",
      message: `In ${this.tool}, ${pathText({ path })} ${problem!.reason}, so ${what} is left out.`,
      fix: "To say that this is meant, mark it @hidden, or leave it out with Omit or Exclude.",
      at: node && this.readContext.positionOf(node),
    });
  }
}

function fitting(
  constraints: Constraints,
  kind: string,
): Constraints | undefined {
  const all = listConstraints(constraints);
  const kept = all.filter((entry) => CONSTRAINTS[entry[0]].fits === kind);
  if (kept.length === 0) return undefined;
  return all.length === 1 ? constraints : Object.fromEntries(kept);
}

function nameOf(type: ts.Type): string | undefined {
  const name = (type.aliasSymbol ?? type.getSymbol())?.name;
  return name?.startsWith("__") ? undefined : name;
}
