/** English words that say nothing about a tool. In other languages, their frequency alone keeps them light. */
const FUNCTION_WORDS = /* @__PURE__ */ new Set(
  /* @__PURE__ */ "a able about after again all also am an and any are as at be been being both but by can could d did do does don each ever few for from had has have having he her here him his how i if in into is it its itself just ll m may me might more most much must my myself no not of on only or other our own please re really s same she should so some such t than that the their them then there these they this those through to too us ve very was we were what when where which while who why will with would you your".split(
    " ",
  ),
);

/** `HTTPServer`, `listURLs`, `snake_case` and `v2` all fall into their words. */
const WORD =
  /\p{Lu}{2,}s?(?!\p{Ll})|\p{Lu}?\p{Ll}[\p{Ll}\p{M}]*|\p{Lu}|\p{N}+|[\p{Lo}\p{Lm}\p{M}]+/gu;

/** Thai to Khmer, and Chinese, Japanese and Korean: no spaces, or none before endings. */
const UNSPACED = /[\u0e00-\u11ff\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff]/;

/** Accents, and the vowel marks that Hebrew and Arabic may leave out. */
const OPTIONAL_MARKS = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/g;

/** The words of a text, in lower case. Unspaced scripts give single signs and pairs. */
export function wordsOf(text: string): string[] {
  const plain = /[^ -~]/.test(text)
    ? text.normalize("NFKD").replace(OPTIONAL_MARKS, "").normalize("NFC")
    : text;
  const words: string[] = [];
  for (const written of plain.match(WORD) ?? []) {
    const word = written.toLowerCase();
    if (UNSPACED.test(word)) {
      [...word].forEach((sign, at, signs) => {
        words.push(sign);
        if (at > 0) words.push(signs[at - 1] + sign);
      });
    } else if (!FUNCTION_WORDS.has(word)) {
      words.push(word);
    }
  }
  return words;
}

/** An English word without its ending, so that `refunding` meets `refunds`. */
export function stemOf(word: string): string {
  if (word.length < 4) return word;
  const singular = word.replace(/ies$/, "y").replace(/([^siu])s$/, "$1");
  const bare = singular.replace(
    /(...)(?:ation|ator|ating|ated|ate|ion|ing|ment|ed|er|or|al|ly|ive)$/,
    "$1",
  );
  const undoubled =
    bare === singular ? bare : bare.replace(/([^aeiousz])\1$/, "$1");
  return undoubled.replace(/(...)[eyi]$/, "$1");
}

/** The term for a word exactly as it is written, apart from any stem. */
export const formKey = (word: string): string => `=${word}`;
