import { ts } from "ts-morph";
import {
  combineTags,
  CONSTRAINTS,
  FORMATS,
  type Bound,
  type ConstraintName,
  type ConstraintRule,
  type Constraints,
} from "../../model/constraints.js";
import {
  contradictionIn,
  describeContradiction,
} from "../../model/contradictions.js";
import { CHOICES_KEY } from "../../model/choices.js";
import type { Json } from "../../model/json.js";
import { toUnicodePattern } from "../../model/patterns.js";
import { joinText } from "../../model/wording.js";
import { suggest } from "../../support/spelling.js";
import { prose, proseOf, unescape, type Doc, type Tag } from "./doc-comment.js";
import {
  builtinName,
  isInstalled,
  isUnresolved,
  membersOf,
  type ReadContext,
} from "../read-context.js";

/** What doc comments say of a value. */
export interface ValueAnnotations {
  description?: string | undefined;
  constraints?: Constraints | undefined;
  default?: Json | undefined;
  hidden?: boolean | undefined;
  context?: boolean | undefined;
  callId?: boolean | undefined;
}

/** What holds for a value that has both annotations, `outer` being the nearer. */
export function combineAnnotations(
  outer: ValueAnnotations | undefined,
  inner: ValueAnnotations | undefined,
): ValueAnnotations | undefined {
  if (!outer || !inner) return outer ?? inner;
  return {
    description: joinText(outer.description, inner.description),
    constraints: combineTags(inner.constraints, outer.constraints),
    default: outer.default === undefined ? inner.default : outer.default,
    hidden: outer.hidden || inner.hidden,
    context: outer.context || inner.context,
    callId: outer.callId || inner.callId,
  };
}

/** Reads each declaration's annotations once, reporting the tags that are wrong. */
export class AnnotationReader {
  readonly #reading: ReadContext;
  readonly #known = new Map<Doc, ValueAnnotations>();

  constructor(readContext: ReadContext) {
    this.#reading = readContext;
  }

  of(declaration: ts.Node): ValueAnnotations | undefined {
    const doc = this.#reading.docOf(declaration);
    if (!doc) return undefined;
    if (doc.tags.length === 0)
      return { description: doc.description || undefined };
    let annotations = this.#known.get(doc);
    if (!annotations)
      this.#known.set(doc, (annotations = this.fromDoc(doc, declaration)));
    return annotations;
  }

  /** `type` is what the doc is about, where that is not the declaration itself. */
  fromDoc(doc: Doc, declaration: ts.Node, type?: ts.Type): ValueAnnotations {
    const subject = () => type ?? this.#typeOf(declaration);
    const annotations: ValueAnnotations = {
      description: doc.description || undefined,
    };
    const add = (text: string) =>
      (annotations.description = joinText(annotations.description, text));
    for (const tag of doc.tags) {
      const isGuard = tag.name === "hidden" || tag.name === "context";
      if (isGuard && ts.isEnumMember(declaration))
        this.#complain(
          tag,
          declaration,
          `@${tag.name} has no effect on a member of an enum.`,
          "Leave the member out of the tool's type with Exclude.",
        );
      else if (tag.name === "hidden") annotations.hidden = true;
      else if (tag.name === "context") annotations.context = true;
      else if (tag.name === "callId" && ts.isParameter(declaration))
        Object.assign(
          annotations,
          this.fromCallIdTag(tag, declaration, subject()),
        );
      else if (tag.name === "callId")
        this.#complain(
          tag,
          declaration,
          "@callId is for a parameter, so here the model would choose the value.",
          "Give the function a string parameter of its own, with the tag.",
        );
      else if (tag.name === "deprecated")
        add(`Deprecated. ${proseOf(tag)}`.trim());
      else if (tag.name === "default") {
        annotations.default = this.#default(unescape(tag.value), subject());
        if (annotations.default === undefined && tag.value)
          add(`Default: ${proseOf(tag)}`);
      } else if (tag.meant)
        this.#complain(
          tag,
          declaration,
          `There is no tag @${tag.name}.`,
          `Did you mean @${tag.meant}?`,
        );
      else if (Object.hasOwn(CONSTRAINTS, tag.name)) {
        const bound = this.#bound(tag, declaration, subject());
        const sentence = sentenceAfter(tag);
        if (sentence) add(sentence);
        if (bound !== undefined)
          annotations.constraints = combineTags(annotations.constraints, {
            [tag.name]: bound,
          });
      }
    }
    const clash =
      annotations.constraints && contradictionIn(annotations.constraints);
    if (clash)
      this.#complain(
        doc.tags.find(({ name }) => name === clash.names[0])!,
        declaration,
        `No value can meet ${describeContradiction(clash, annotations.constraints!)}.`,
        "Loosen or remove one, and check their order.",
      );
    return annotations;
  }

  /** `type` is that of the parameter which the tag is about. */
  fromCallIdTag(tag: Tag, owner: ts.Node, type: ts.Type): ValueAnnotations {
    const { checker } = this.#reading;
    if (!checker.isTypeAssignableTo(checker.getStringType(), type))
      this.#complain(
        tag,
        owner,
        `@callId is for a string, and this is ${checker.typeToString(type)}.`,
        "Declare the parameter as a string.",
      );
    return { callId: true };
  }

  #typeOf(declaration: ts.Node): ts.Type {
    const { checker } = this.#reading;
    return ts.isPropertySignature(declaration) && declaration.type
      ? checker.getTypeFromTypeNode(declaration.type)
      : checker.getTypeAtLocation(declaration);
  }

  #default(text: string, type: ts.Type): Json | undefined {
    const bare = text.replace(/^`(.*)`$/, "$1");
    try {
      return JSON.parse(bare) as Json;
    } catch {
      const word = /^'([^']*)'$|^([\w.:/-]+)$/.exec(bare);
      const isText = word && bare !== "undefined" && this.#fits("string", type);
      return isText ? (word[1] ?? word[2]) : undefined;
    }
  }

  #bound(tag: Tag, declaration: ts.Node, type: ts.Type): Bound | undefined {
    const rule = CONSTRAINTS[tag.name as ConstraintName];
    // In `z.object({ n: z.number() })`, the value only stands for the type that is meant.
    const isSchema =
      ts.isPropertyAssignment(declaration) &&
      type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
    const fits =
      rule.takes === "key"
        ? this.#takesAnyText(type)
        : this.#fits(rule.fits, type);
    if (!isSchema && !fits) {
      const shown = this.#reading.checker.typeToString(type);
      const fitting = Object.keys(CONSTRAINTS).filter(
        (name) =>
          name !== tag.name &&
          this.#fits(CONSTRAINTS[name as ConstraintName].fits, type),
      );
      const instead = fitting.length
        ? ` This type takes @${fitting.join(", @")}.`
        : "";
      const fix = `Remove it, or move it to an alias of the ${rule.fits} that it is meant for.${instead}`;
      return this.#complain(
        tag,
        declaration,
        `@${tag.name} is for ${rule.fits}s, and this is ${shown}.`,
        fix,
      );
    }
    const read = readBound(rule.takes, tag.value);
    if (typeof read !== "object") return read;
    return this.#complain(
      tag,
      declaration,
      `@${tag.name} ${read.problem}.`,
      read.fix,
    );
  }

  /** A string that is no literal, or a list of them, which `@choices` then holds for. */
  #takesAnyText(subject: ts.Type): boolean {
    const { checker } = this.#reading;
    const isOpen = (type: ts.Type) =>
      !type.isStringLiteral() && this.#fits("string", type);
    return membersOf(subject).some((type) => {
      const isList = this.#fits("array", type) && !checker.isTupleType(type);
      const item =
        isList && checker.getTypeArguments(type as ts.TypeReference)[0];
      return isOpen(type) || (!!item && membersOf(item).some(isOpen));
    });
  }

  #fits(kind: ConstraintRule["fits"], subject: ts.Type): boolean {
    const { checker } = this.#reading;
    const fits = (type: ts.Type): boolean => {
      if (type.isIntersection()) return type.types.some(fits);
      if (kind === "string" && type.flags & ts.TypeFlags.StringLike)
        return true;
      if (kind === "number" && type.flags & ts.TypeFlags.NumberLike)
        return true;
      // What a type parameter stands for shows only where it is used.
      if (
        type.flags & ts.TypeFlags.InstantiableNonPrimitive ||
        isUnresolved(type)
      )
        return true;
      const isSet = /^(Readonly)?Set$/.test(
        builtinName(type.getSymbol()) ?? "",
      );
      const isList =
        (type.flags & ts.TypeFlags.Object) !== 0 &&
        checker.isArrayLikeType(type);
      return kind === "array" && (isSet || isList);
    };
    return membersOf(subject).some(fits);
  }

  /** A package's own use of these words is not the user's mistake. */
  #complain(
    tag: Tag,
    declaration: ts.Node,
    message: string,
    fix: string,
  ): undefined {
    if (isInstalled(declaration.getSourceFile())) return;
    this.#reading.error(
      this.#reading.positionOf(declaration, tag.offset),
      message,
      fix,
    );
  }
}

/** The description in `@minimum 1 How many to show.` */
function sentenceAfter({ name, value }: Tag): string {
  const { takes } = CONSTRAINTS[name as ConstraintName];
  const rest = takes === "nothing" ? value : value.replace(/^\S*\s*/, "");
  const isSentence = rest && takes !== "pattern" && /^(- |\p{Lu})/u.test(rest);
  return isSentence ? prose(rest.replace(/^- /, "")) : "";
}

const NUMBERS = {
  number: { isValid: Number.isFinite, wanted: "a number" },
  positive: {
    isValid: (value: number) => Number.isFinite(value) && value > 0,
    wanted: "a number above 0",
  },
  count: {
    isValid: (value: number) => Number.isSafeInteger(value) && value >= 0,
    wanted: "a whole number, 0 or more",
  },
};

function readBound(
  takes: ConstraintRule["takes"],
  text: string,
): Bound | { problem: string; fix: string } {
  if (takes === "pattern") return readPattern(text.replaceAll("*\\/", "*/"));
  const first = /^\S*/.exec(text)![0];
  if (takes === "nothing")
    return first === "false"
      ? { problem: "takes no value", fix: "Remove the tag." }
      : true;
  const word = first.replace(/[.,;]$/, "").replace(/^(["'`])(.*)\1$/, "$2");
  if (takes === "key")
    return CHOICES_KEY.test(word) &&
      !(word in Object.prototype) &&
      !/^\S+\s*[,|]/.test(text)
      ? word
      : {
          problem: "needs one key, under which each request gives the values",
          fix: 'Write "@choices teams", and pass choices: { teams: [...] }. For fixed values, use a union of strings.',
        };
  if (takes === "format")
    return FORMATS.has(word)
      ? word
      : {
          problem: `has no format "${word}"`,
          fix: `${suggest(word, [...FORMATS.keys()])} For any other, use @pattern.`,
        };
  const value = word ? Number(word.replaceAll("_", "")) : NaN;
  const { isValid, wanted } = NUMBERS[takes];
  return isValid(value)
    ? value
    : {
        problem: `needs ${wanted}, not "${word}"`,
        fix: "Write the number right after the tag, on the same line.",
      };
}

function readPattern(text: string): string | { problem: string; fix: string } {
  const fix =
    "Write a regular expression that is valid with the u flag, alone on its line, without slashes or quotes around it.";
  const isWrapped =
    /^\/\^.*\/[a-z]*$|^\/.*(\$\/[a-z]*|\/[gi]+)$|^(["'`])(\^.*|.*\$)\2$|^`.*`$/;
  const runsIntoProse = /(?<!\\)\$ +[\w-]+( [^\]]*)?\.?$/;
  if (!text || isWrapped.test(text) || runsIntoProse.test(text))
    return { problem: "needs a bare regular expression", fix };
  const source = toUnicodePattern(text);
  return typeof source === "string"
    ? source
    : { problem: `is not valid: ${source.message}`, fix };
}
