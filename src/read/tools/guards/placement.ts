import { ts } from "ts-morph";
import {
  combineAnnotations,
  type ValueAnnotations,
} from "../../comments/annotations.js";
import { isInstalled, type ReadContext } from "../../read-context.js";
import { isObjectType } from "../../types/hidden.js";
import { notesOfProperty } from "../../types/members.js";
import type { ShapeReader } from "../../types/shapes.js";
import { contextParameter, suppliedByType } from "../context-parameters.js";
import type { SignatureParameter } from "../signature-parameters.js";
import type { Route } from "./routes.js";

/** A parameter of one of a tool's definitions. */
interface Counterpart {
  parameter: SignatureParameter;
  index: number;
  route: Route;
}

/** What one declaration says of one of its parameters. */
interface Rule extends Counterpart {
  annotations: ValueAnnotations;
  /** The declaration that has the tag. */
  node: ts.Node;
  /** It comes from the parameter's type or from the config, not from a tag on it. */
  isImplied: boolean;
}

/** Puts each rule on the tool's parameter that it is about, or reports that it cannot. */
export class Placement {
  readonly #reader: ShapeReader;
  readonly #context: ReadContext;
  readonly #tool: ts.Node;
  readonly #parameters: SignatureParameter[];
  readonly #rules: Rule[] = [];
  readonly #counterparts: Counterpart[] = [];

  constructor(
    reader: ShapeReader,
    tool: ts.Node,
    parameters: SignatureParameter[],
  ) {
    this.#reader = reader;
    this.#context = reader.reading;
    this.#tool = tool;
    this.#parameters = parameters;
  }

  add(rule: Rule): void {
    this.#rules.push(rule);
  }

  /** Types are compared once it is known which are context, as those need not be loaded. */
  compareLater(counterpart: Counterpart): void {
    if (counterpart.route.kind !== "overload")
      this.#counterparts.push(counterpart);
  }

  finish(): void {
    const unplaced = this.#rules.filter((rule) => !this.#place(rule));
    for (const parameter of this.#parameters)
      parameter.supplied ??= suppliedByType(this.#reader, parameter);
    for (const rule of unplaced) this.#reportUnplaced(rule);
    for (const each of this.#counterparts) this.#reportRestated(each);
  }

  /** The tool's parameter that a rule is about: by its position, or else by its name. */
  #targetOf({
    parameter,
    index,
    route,
  }: Counterpart): SignatureParameter | undefined {
    const target = this.#parameters[route.positions().indexOf(index)];
    if (target) return target.rest === parameter.rest ? target : undefined;
    return this.#parameters.find(({ name }) => name && name === parameter.name);
  }

  #place(rule: Rule): boolean {
    const { annotations, parameter, route, node } = rule;
    const target = this.#targetOf(rule);
    if (!target) return false;
    if (annotations.callId) target.supplied ??= { from: "callId" };
    else if (annotations.context) {
      // Either name could be meant as the key of the context.
      if (
        route.kind === "wrapper" &&
        target.name &&
        parameter.name &&
        target.name !== parameter.name
      )
        return false;
      target.name ??= parameter.name;
      target.supplied ??= contextParameter(this.#reader, target);
    } else if (
      node !== target.declaration &&
      (node !== target.own || rule.isImplied)
    )
      target.inherited = combineAnnotations(target.inherited, annotations);
    return true;
  }

  /** A wrapper may fill a guarded parameter itself, which is sound if all that the model sends goes elsewhere. */
  #reportUnplaced(rule: Rule): void {
    const { annotations, parameter, route, node, isImplied } = rule;
    const guard = (["context", "hidden", "callId"] as const).find(
      (name) => annotations[name],
    );
    const tag = guard && `@${guard}`;
    if (!tag && route.kind === "overload") return;
    const positions = route.positions();
    const target = this.#targetOf(rule);
    const mayBeIt = (own: SignatureParameter, i: number) =>
      own.rest ||
      (positions[i] === undefined &&
        ((!isImplied && route.kind !== "overload") ||
          this.#context.checker.isTypeAssignableTo(
            own.type(),
            parameter.type(),
          )));
    const suspect = this.#parameters.find(
      (own, i) => !own.supplied && (target ? own === target : mayBeIt(own, i)),
    );
    if (!suspect) return;
    const { tool } = this.#reader;
    const subject = `${tag ?? "The value tags"} of \`${parameter.name ?? "this parameter"}\``;
    if (target?.name && !target.rest)
      this.#refuse(
        `${subject} cannot follow it to ${tool}, because a wrapper renames it to \`${target.name}\`.`,
        `Add "@context ${target.name}" to the tool's comment, or give both parameters one name.`,
        node,
      );
    else
      this.#refuse(
        `${subject} cannot follow it to ${tool}, because nothing shows which of the tool's parameters it is.`,
        "Give the parameters the same names in both places, or let the wrapper pass them on as `...args: A`. Or move the tags to a plain function that calls this one, and make that the tool.",
        node,
      );
  }

  /** A tool that spells out a parameter's type anew leaves the tags of its properties behind. */
  #reportRestated(counterpart: Counterpart): void {
    const { checker } = this.#context;
    const target = this.#targetOf(counterpart);
    if (!target || target.supplied) return;
    const annotationsOf = (property: ts.Symbol | undefined) =>
      property &&
      notesOfProperty(this.#reader, property.declarations ?? [], property);
    const seen = new Set<ts.Type>();
    const within = new Set<ts.Node>();
    const compare = (guarded: ts.Type, restated: ts.Type): void => {
      const [theirs, ours] = [guarded, restated].map((type) => {
        const present = checker.getNonNullableType(type);
        return checker.isArrayType(present)
          ? present.getNumberIndexType()!
          : present;
      }) as [ts.Type, ts.Type];
      if (theirs === ours || seen.has(theirs) || !isObjectType(theirs)) return;
      seen.add(theirs);
      const takesAnyKey =
        ours.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown) ||
        ours.getStringIndexType();
      for (const property of theirs.getProperties()) {
        const own = ours.getProperty(property.name);
        const [declaration] = property.declarations ?? [];
        if (
          !declaration ||
          isInstalled(declaration.getSourceFile()) ||
          !(own || takesAnyKey)
        )
          continue;
        const [wanted, kept] = [annotationsOf(property), annotationsOf(own)];
        if (kept?.hidden) continue;
        if (wanted?.hidden || (wanted?.constraints && !kept?.constraints))
          this.#refuse(
            `The tags of \`${property.name}\` cannot follow it to ${this.#reader.tool}, which declares that parameter with another type.`,
            "Use the same type in both places, or repeat the tags on the tool's own type.",
            declaration,
          );
        // A generic that grows as it nests would never repeat.
        else if (own && !within.has(declaration)) {
          within.add(declaration);
          compare(
            checker.getTypeOfSymbol(property),
            checker.getTypeOfSymbol(own),
          );
          within.delete(declaration);
        }
      }
    };
    compare(counterpart.parameter.type(), target.type());
  }

  #refuse(message: string, fix: string, guarded: ts.Node): void {
    const name = ts.getNameOfDeclaration(this.#tool as ts.Declaration);
    this.#context.report({
      severity: "error",
      message,
      fix,
      at: this.#context.positionOf(name ?? this.#tool),
      related: {
        message: "It is guarded here.",
        at: this.#context.positionOf(guarded),
      },
    });
  }
}
