import { ts } from "ts-morph";
import {
  combineTags,
  listConstraints,
  type Constraints,
} from "../../../model/constraints.js";
import {
  combineAnnotations,
  type ValueAnnotations,
} from "../../comments/annotations.js";
import {
  isInstalled,
  membersOf,
  type ReadContext,
} from "../../read-context.js";
import { isObjectType } from "../../types/results/hidden.js";
import { annotationsOfProperty } from "../../types/members.js";
import type { ShapeReader } from "../../types/shapes.js";
import { siteOf, type TypeOrigin } from "../../types/type-origin.js";
import { sidesOf } from "../../validators/schema-values.js";
import { contextParameter, suppliedByType } from "../context-parameters.js";
import type { SignatureParameter } from "../signature-parameters.js";
import type { Route } from "./routes.js";

/** The names of class-validator's decorators, less those that only repeat the type. */
const RULE_DECORATOR =
  /^@(Is(?!(String|Number|Boolean|Array|Optional)\()[A-Z]|Min|Max|Length|Matches|Array[A-Z]|Validate(?!Nested))/;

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
    this.#context = reader.readContext;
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
      property?.declarations?.[0] &&
      combineAnnotations(
        annotationsOfProperty(this.#reader, property.declarations, property),
        this.#originOf(property.declarations[0]).annotations,
      );
    // A wrapper may run the schema itself.
    const losesSchema = (theirs: ts.Node, ours: ts.Node | undefined) =>
      counterpart.route.kind === "direct" &&
      theirs !== ours &&
      (!ours || !!(ours as ts.PropertySignature).type) &&
      this.#hasSchema(theirs) &&
      !(ours && this.#hasSchema(ours));
    const refuse = (subject: string, guarded: ts.Node) =>
      this.#refuse(
        `${subject} cannot follow it to ${this.#reader.tool}, which declares that parameter with another type.`,
        "Use the same type in both places, or repeat the rules on the tool's own type.",
        guarded,
      );
    const { name = "its parameter", declaration: whole } =
      counterpart.parameter;
    // One object type has one schema, however it is written.
    const isSame =
      whole === target.own ||
      (isObjectType(target.type()) &&
        target.type() === counterpart.parameter.type());
    if (!isSame && losesSchema(whole, target.declaration))
      return refuse(`The schema of \`${name}\``, whole);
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
        if (wanted?.hidden || asksMore(wanted?.constraints, kept?.constraints))
          refuse(`The tags of \`${property.name}\``, declaration);
        else if (losesSchema(declaration, own?.declarations?.[0]))
          refuse(`The schema of \`${property.name}\``, declaration);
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

  #originOf(declaration: ts.Node): TypeOrigin {
    return this.#reader.source.follow(siteOf(declaration, undefined));
  }

  /** Whether a parameter or a property has rules from a schema or from class-validator. */
  #hasSchema(declaration: ts.Node): boolean {
    const { schemas } = this.#reader;
    const decorators =
      ts.isPropertyDeclaration(declaration) && ts.getDecorators(declaration);
    if (
      decorators &&
      decorators.some((each) => RULE_DECORATOR.test(each.getText()))
    )
      return true;
    if (!schemas) return false;
    const { checker } = this.#context;
    const type = checker.getTypeAtLocation(declaration);
    return ts.isObjectLiteralElement(declaration)
      ? !!sidesOf(checker, type)
      : !!schemas.find(membersOf(type), this.#originOf(declaration));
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

function asksMore(
  wanted: Constraints | undefined,
  kept: Constraints | undefined,
): boolean {
  return listConstraints(combineTags(kept, wanted)).some(
    ([name, bound]) => kept?.[name] !== bound,
  );
}
