import { formKey, stemOf, wordsOf } from "./words.js";

/** A tool, as search reads it and as a `rank` function gets it. */
export interface SearchableTool {
  name: string;
  description?: string | undefined;
  inputSchema?: unknown;
  groups?: readonly string[] | undefined;
  examples?: unknown;
}

/** How much a word counts, by where it stands. An enum value is what a user would name. */
const WEIGHTS = { name: 1.5, description: 1, parameter: 0.5, value: 2 };

/** Tools by their place in the catalog, each followed by a term's weighted count there. */
export type Counts = number[];

/** Which tools hold which terms. A term is a stem, or one exact form of it. */
export interface WordIndex {
  /** How many different terms each tool has. */
  sizes: readonly number[];
  /** Counts that were written at build time are text until they are needed. */
  terms: Map<string, Counts | string>;
}

/** Opens an index that was written at build time, a `term:counts` a row. */
export function storedIndex(sizes: number[], rows: string[]): WordIndex {
  const entries = rows.map((row) => row.split(":") as [string, string]);
  return { sizes, terms: new Map(entries) };
}

export function indexTools(tools: readonly SearchableTool[]): WordIndex {
  const { sizes, terms } = new Indexer(tools);
  return { sizes, terms };
}

class Indexer {
  readonly sizes: number[] = [];
  readonly terms = new Map<string, Counts>();
  /** The terms of each piece of text, which is split and stemmed only once. */
  private readonly pieces = new Map<string, Counts[]>();

  constructor(tools: readonly SearchableTool[]) {
    for (const { name, description, groups, inputSchema, examples } of tools) {
      this.sizes.push(0);
      this.addText(name, WEIGHTS.name);
      this.addText(description ?? "", WEIGHTS.description);
      this.addValues(groups, WEIGHTS.description);
      this.addSchema(inputSchema);
      this.addValues(examples, WEIGHTS.parameter);
    }
  }

  private addSchema(schema: unknown): void {
    if (typeof schema !== "object" || schema === null) return;
    for (const keyword in schema) {
      const value = (schema as Record<string, unknown>)[keyword];
      if (keyword === "description") this.addValues(value, WEIGHTS.parameter);
      else if (keyword === "enum" || keyword === "const") {
        this.addValues(value, WEIGHTS.value);
      } else if (keyword === "properties") {
        for (const name in value as object) {
          this.addText(name, WEIGHTS.parameter);
          this.addSchema((value as Record<string, unknown>)[name]);
        }
      } else if (keyword !== "required") this.addSchema(value);
    }
  }

  private addValues(value: unknown, weight: number): void {
    if (typeof value === "string") this.addText(value, weight);
    else if (typeof value === "object" && value !== null) {
      for (const part of Object.values(value)) this.addValues(part, weight);
    }
  }

  private addText(text: string, weight: number): void {
    const tool = this.sizes.length - 1;
    for (const piece of text.split(" ")) {
      for (const counts of this.pieces.get(piece) ?? this.addPiece(piece)) {
        const last = counts.length - 1;
        if (last > 0 && counts[last - 1] === tool) counts[last]! += weight;
        else {
          counts.push(tool, weight);
          this.sizes[tool]!++;
        }
      }
    }
  }

  private addPiece(piece: string): Counts[] {
    const found: Counts[] = [];
    for (const word of wordsOf(piece)) {
      const stem = stemOf(word);
      for (const term of stem === word ? [stem] : [stem, formKey(word)]) {
        if (!this.terms.has(term)) this.terms.set(term, []);
        found.push(this.terms.get(term)!);
      }
    }
    this.pieces.set(piece, found);
    return found;
  }
}
