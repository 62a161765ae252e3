// Breaks long lines as Prettier's defaults would, for the few forms that decoders and
// projections have. Running Prettier itself would take longer than reading the project.

const WIDTH = 80;
const OPENERS = "([{<";
const CLOSERS = ")]}>";

/** Text that Prettier may measure or quote in another way than we do. */
const UNSURE = /[^\n -~]|\\"/;

/** What Prettier rewrites even where it fits: a cast's parentheses, and a list of more than words. */
const IRREGULAR = /\) as |: \[(?!(?:"[\w-]*"(?:, )?)+\])/;

type Lines = string[] | undefined;

/** The statement as Prettier would print it, or undefined if that is not certain. */
export function wrapStatement(text: string): string | undefined {
  if (UNSURE.test(text) || IRREGULAR.test(text)) return undefined;
  let isSure = true;
  const wrapped = text.replace(/^(?=.{81})( *)(.*)/gm, (_, margin, code) => {
    const lines = wrap(margin, "", code);
    isSure &&= !!lines;
    return lines?.join("\n") ?? "";
  });
  return isSure ? wrapped : undefined;
}

const fits = (line: string): boolean => line.length <= WIDTH;

function concat(...parts: Lines[]): Lines {
  return parts.includes(undefined) ? undefined : (parts as string[][]).flat();
}

/** `code` with the inside of strings and brackets blanked, so that positions hold. */
function outermost(code: string): string {
  const plain = code
    .replace(/"(?:[^"\\]|\\.)*"/g, (text) => `"${"_".repeat(text.length - 2)}"`)
    .replace(/ [<>]=? | => /g, (operator) => operator.replace(/[<>]/, "~"));
  let depth = 0;
  return Array.from(plain, (char) => {
    if (CLOSERS.includes(char)) depth--;
    const shown = depth === 0 ? char : "_";
    if (OPENERS.includes(char)) depth++;
    return shown;
  }).join("");
}

function splitAt(separator: string, code: string): string[] {
  let at = -separator.length;
  return outermost(code)
    .split(separator)
    .map(({ length }) => code.slice((at += separator.length), (at += length)));
}

/** `lead` is what stands between the margin and the code, as `? ` does. */
function wrap(margin: string, lead: string, code: string): Lines {
  if (fits(margin + lead + code)) return [margin + lead + code];
  const shape = outermost(code);
  const inner = `${margin}  `;
  if (/^"_*",?$/.test(shape)) return [margin + lead + code];

  const condition = /^if \(_*\) (?!switch)/.exec(shape)?.[0].length;
  if (condition) {
    const head = margin + code.slice(0, condition - 1);
    if (!fits(head)) return undefined;
    return concat([head], wrap(inner, "", code.slice(condition)));
  }
  if (!lead && /^(?:const .* = \{_+\};|[\w$"]+: \{_+\},)$/.test(shape)) {
    const start = shape.lastIndexOf("{") + 1;
    const head = margin + code.slice(0, start);
    const entries = splitAt(", ", code.slice(start + 1, -3));
    const lines = entries.map((entry) => wrap(inner, "", `${entry},`));
    return fits(head)
      ? concat([head], ...lines, [margin + code.slice(-2)])
      : undefined;
  }
  if (shape.includes(" ? ")) return wrapConditional(margin, lead, code, shape);
  const name = /^(?:type \w+ =|[\w$"]+\??:) /.exec(shape)?.[0].length;
  if (name && shape.includes(" | ")) {
    const members = splitAt(" | ", code.slice(name));
    const line = inner + members.join(" | ");
    const lines = fits(line) ? [line] : members.map((m) => `${inner}| ${m}`);
    const isPlain = lines.every(fits) && !shape.includes("{");
    return isPlain ? [margin + code.slice(0, name - 1), ...lines] : undefined;
  }
  return name ? undefined : wrapList(margin, lead, code, shape);
}

function wrapConditional(
  margin: string,
  lead: string,
  code: string,
  shape: string,
): Lines {
  if (lead) return undefined;
  const inner = `${margin}  `;
  const [question, colon] = [shape.indexOf(" ? "), shape.indexOf(" : ")];
  const equals = shape.indexOf(" = ");
  if (equals >= 0 && shape.slice(0, question).includes(" === ")) {
    const value = wrap(inner, "", code.slice(equals + 3));
    return concat([margin + code.slice(0, equals + 2)], value);
  }
  const test = margin + code.slice(0, question);
  if (!fits(test) || shape.startsWith("return ")) return undefined;
  return concat(
    [test],
    wrap(inner, "? ", code.slice(question + 3, colon)),
    wrap(inner, ": ", code.slice(colon + 3)),
  );
}

/** A line that ends in parameters, arguments or an array gets an item a line. */
function wrapList(
  margin: string,
  lead: string,
  code: string,
  shape: string,
): Lines {
  const list = /^(?:export )?function /.test(shape)
    ? /\(_+\)/.exec(shape)
    : /(?:\(_+\)|\[_+\])(?=(?: as const)?[,;]?$)/.exec(shape);
  if (!list || / (?:\|\||&&|===|!==) /.test(shape)) return undefined;
  let start = list.index + 1;
  let end = list.index + list[0].length - 1;
  // An array that is the only argument shares the call's brackets.
  if (code[start] === "[") [start, end] = [start + 1, end - 1];
  const items = splitAt(", ", code.slice(start, end));
  const indent = margin + " ".repeat(lead.length);
  const ends = [margin + lead + code.slice(0, start), indent + code.slice(end)];
  if (!ends.every(fits) || /^[[{]/.test(items.at(-1)!)) return undefined;
  const isNumbers = code[end] === "]" && items.every((n) => /^-?\d/.test(n));
  const lines = isNumbers
    ? [fill(`${indent}  `, items)]
    : items.map((item) => wrap(`${indent}  `, "", `${item},`));
  return concat([ends[0]!], ...lines, [ends[1]!]);
}

function fill(margin: string, items: string[]): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const longer = `${lines.at(-1)} ${item},`;
    if (lines.length > 0 && fits(longer)) lines[lines.length - 1] = longer;
    else lines.push(`${margin}${item},`);
  }
  return lines;
}
