const NEEDS_ESCAPES = /[^ !#-[\]-\ud7ff\ue000-\uffff]/;

/** Providers refuse a request that holds half a surrogate pair. */
export function wellFormed(text: string): string {
  return text.replace(/[\ud800-\udfff]/gu, "\ufffd");
}

/** A string as JSON. Most need only their quotes, which is far quicker. */
export function quoteJson(text: string): string {
  return NEEDS_ESCAPES.test(text)
    ? JSON.stringify(wellFormed(text))
    : '"' + text + '"';
}
