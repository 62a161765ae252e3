import { ts } from "ts-morph";
import type { Position } from "../../../model/diagnostic.js";
import { suggest } from "../../../support/spelling.js";
import { type ValueAnnotations } from "../../comments/annotations.js";
import {
  docRange,
  parseDoc,
  type Doc,
  type Tag,
} from "../../comments/doc-comment.js";
import { contextNames, parameterDocs } from "../../comments/parameter-docs.js";
import { GUARD_TAGS } from "../../comments/tags.js";
import { isInstalled, type ReadContext } from "../../read-context.js";
import type { ShapeReader } from "../../types/shapes.js";
import { siteOf } from "../../types/type-origin.js";
import { contextParameter } from "../context-parameters.js";
import {
  namesOf,
  parametersAt,
  type SignatureParameter,
} from "../signature-parameters.js";
import { Definitions, type Definition } from "./definitions.js";
import { doubtAboutDecorators, doubtAboutName } from "./identities.js";
import { Placement } from "./placement.js";
import type { Route } from "./routes.js";

export interface Guards {
  approval?: true;
  guardTags: Position[];
}

/**
 * Gathers one tool's guards from all of its definitions, and notes on each of
 * its parameters where the value comes from.
 */
export class GuardReader {
  readonly #reader: ShapeReader;
  readonly #context: ReadContext;
  readonly #tool: ts.Node;
  readonly #parameters: SignatureParameter[];
  readonly #contextKeys: string[];
  readonly #guards: Guards = { guardTags: [] };
  readonly #placement: Placement;

  constructor(
    reader: ShapeReader,
    tool: ts.Node,
    parameters: SignatureParameter[],
    contextKeys: string[],
  ) {
    this.#reader = reader;
    this.#context = reader.readContext;
    this.#tool = tool;
    this.#parameters = parameters;
    this.#contextKeys = contextKeys;
    this.#placement = new Placement(reader, tool, parameters);
  }

  read(): Guards {
    const { found, holders } = new Definitions(
      this.#context,
      this.#tool,
      this.#parameters,
    );
    for (const definition of found) this.#readDefinition(definition);
    for (const holder of holders.found) this.#readHolder(holder);
    this.#placement.finish();
    return this.#guards;
  }

  #readDefinition({ node, route }: Definition): void {
    const isTool = node === this.#tool;
    const doc = this.#readComment(node);
    const isFunction = ts.isFunctionLike(node) && !ts.isGetAccessor(node);
    if (!isTool && !isFunction && !doc?.tags.length) return;
    const parameters = isTool
      ? this.#parameters
      : parametersAt(this.#context.checker, node);
    const marked = doc ? this.#markedAsContext(node, doc, parameters) : [];
    // The tool's own `@param` tags are read with its arguments.
    const docs = doc && !isTool ? parameterDocs(doc) : undefined;
    const idTags = this.#callIdTags(node, doc?.tags ?? [], namesOf(parameters));
    parameters.forEach((parameter, index) => {
      const { name = "", declaration } = parameter;
      const add = (
        at: ts.Node,
        annotations: ValueAnnotations | undefined,
        isImplied = false,
      ) => {
        const { context, hidden, callId, constraints } = annotations ?? {};
        if (context || hidden || callId || constraints)
          this.#placement.add({
            annotations: { context, hidden, callId, constraints },
            parameter,
            index,
            route,
            node: at,
            isImplied,
          });
      };
      if (marked.includes(name)) add(node, { context: true });
      const idTag = idTags.get(name);
      if (idTag)
        add(
          node,
          this.#reader.annotationReader.fromCallIdTag(
            idTag,
            node,
            parameter.type(),
          ),
        );
      const described = docs?.get(name);
      if (described) {
        this.#take(node, described.tags);
        add(
          node,
          this.#reader.annotationReader.fromDoc(
            described,
            node,
            parameter.type(),
          ),
        );
      }
      if (!isTool && !isFunction) return;
      if (this.#contextKeys.includes(name))
        add(declaration, { context: true }, true);
      if (ts.isParameter(declaration)) {
        add(declaration, this.#reader.annotationReader.of(declaration));
        this.#take(declaration, this.#context.docOf(declaration)?.tags ?? []);
      }
      if (!isTool && isInstalled(node.getSourceFile())) return;
      if (!marked.includes(name))
        add(declaration, this.#annotationsOfType(declaration), true);
      this.#passOnDoubt(parameter, index, route);
      if (!isTool) this.#placement.compareLater({ parameter, index, route });
    });
    for (const [key, { tags }] of docs ?? [])
      if (tags[0] && !namesOf(parameters).includes(key))
        this.#complain(
          node,
          tags[0].offset,
          `The tags of @param ${key} cannot follow this function to ${this.#reader.tool}.`,
          "Put them on the property itself, or in the tool's own comment.",
        );
  }

  /** `@context tenantId` on a class or an object is for each parameter of that name. */
  #readHolder(node: ts.Node): void {
    const doc = this.#readComment(node);
    if (!doc) return;
    const names = contextNames(doc, namesOf(this.#parameters));
    for (const parameter of this.#parameters) {
      const offset = names.get(parameter.name ?? " ");
      if (offset === undefined) continue;
      parameter.supplied ??= contextParameter(this.#reader, parameter);
      this.#guards.guardTags.push(this.#context.positionOf(node, offset));
    }
  }

  /** Takes a comment's `@approval`, and gives the comment for the rest. */
  #readComment(declaration: ts.Node): Doc | undefined {
    const node = commentOwnerOf(declaration);
    if (!this.#context.docOf(node)) return undefined;
    const { text } = node.getSourceFile();
    const doc = parseDoc(text, docRange(node, text)!, "tool");
    for (const tag of doc.tags)
      if (tag.name === "approval") {
        this.#guards.approval = true;
        this.#take(node, [tag]);
      } else if (GUARD_TAGS.includes(tag.meant ?? ""))
        this.#complain(
          node,
          tag.offset,
          `There is no tag @${tag.name}.`,
          `Did you mean @${tag.meant}?`,
        );
    return doc;
  }

  #markedAsContext(
    node: ts.Node,
    doc: Doc,
    parameters: SignatureParameter[],
  ): string[] {
    const names = namesOf(parameters);
    const marked = contextNames(doc, names);
    const isType =
      ts.isTypeAliasDeclaration(node) || ts.isInterfaceDeclaration(node);
    marked.forEach((offset, name) => {
      this.#guards.guardTags.push(this.#context.positionOf(node, offset));
      // On a type, the bare tag is about values of that type.
      if (!names.includes(name) && (name || !isType))
        this.#complain(
          node,
          offset,
          `@context names no parameter of ${node === this.#tool ? this.#reader.tool : "this function"}.`,
          `${suggest(name, names)} Write the names right after the tag, or /** @context */ before each parameter.`,
        );
    });
    return names.filter((name) => marked.has(name));
  }

  /** Each `@callId key` in a function's comment, by the parameter that it names. */
  #callIdTags(node: ts.Node, tags: Tag[], names: string[]): Map<string, Tag> {
    const found = new Map<string, Tag>();
    for (const tag of tags.filter(({ name }) => name === "callId")) {
      this.#take(node, [tag]);
      const name = tag.value.split(/\s/)[0]!;
      if (name && names.includes(name)) found.set(name, tag);
      else
        this.#complain(
          node,
          tag.offset,
          "@callId names no parameter of this function.",
          "Write a string parameter's name right after the tag, or /** @callId */ before the parameter.",
        );
    }
    return found;
  }

  #annotationsOfType(declaration: ts.Node): ValueAnnotations {
    const { source } = this.#reader;
    const origin = source.follow(siteOf(declaration, undefined));
    return { ...origin.annotations, context: source.ancestry(origin).context };
  }

  #passOnDoubt(
    parameter: SignatureParameter,
    index: number,
    route: Route,
  ): void {
    const isRenamed =
      parameter.name && !namesOf(this.#parameters).includes(parameter.name);
    const doubt =
      doubtAboutDecorators(this.#context, parameter) ??
      (isRenamed &&
        doubtAboutName(
          this.#context,
          parameter.name!,
          parameter,
          this.#parameters.length > 1,
        ));
    const own = doubt && this.#parameters[route.positions().indexOf(index)];
    if (own) own.doubt ??= doubt;
  }

  #take(node: ts.Node, tags: Tag[]): void {
    for (const { name, offset } of tags)
      if (GUARD_TAGS.includes(name))
        this.#guards.guardTags.push(this.#context.positionOf(node, offset));
  }

  /** A package's own use of these words is not the user's mistake. */
  #complain(node: ts.Node, offset: number, message: string, fix: string): void {
    if (!isInstalled(node.getSourceFile()))
      this.#context.error(this.#context.positionOf(node, offset), message, fix);
  }
}

/** A variable's comment stands before its statement. */
function commentOwnerOf(node: ts.Node): ts.Node {
  const statement = ts.isVariableDeclaration(node) && node.parent.parent;
  return statement &&
    ts.isVariableStatement(statement) &&
    statement.declarationList.declarations[0] === node
    ? statement
    : node;
}
