// Chat Completions deltas, as compatible servers really send them: with indexes
// and ids that are missing, blank or repeated, and names in pieces.

import { toolName } from "../../runtime/dispatch/lookup.js";
import { jsonOf } from "../../runtime/conversation/sanitize-history.js";
import type {
  Draft,
  TurnBuilder,
} from "../../runtime/conversation/turn-builder.js";

export interface WireCall {
  index?: number | null;
  id?: string | null;
  type?: string;
  function?: { name?: string | null; arguments?: unknown };
  custom?: { name?: string; input?: string };
}

export interface ChatCall {
  draft: Draft;
  /** What goes back beside the id, name and arguments, such as a signature. */
  wire: WireCall;
}

interface StreamedCall extends ChatCall {
  sentId: string;
  index: number | undefined;
  /** The name came again, which may have been the start of another call. */
  renamed: boolean;
  /** The arguments so far, scanned only as far as a doubt has called for. */
  unscanned: string;
  scan: { depth: number; quoted: boolean; escaped: boolean; closed: boolean };
}

type Fields = Record<string, unknown>;

/** Gives the function that adds each fragment to the right one of `calls`. */
export function fragmentReader(
  turn: TurnBuilder,
  calls: ChatCall[],
): (fragment: WireCall) => void {
  const byIndex = new Map<number | undefined, StreamedCall>();
  const byId = new Map<string, StreamedCall>();
  let latest: StreamedCall | undefined;

  function begin(index: number | undefined, id: string, name: string) {
    const call: StreamedCall = {
      draft: turn.add(id, name),
      wire: {},
      sentId: id,
      index,
      renamed: false,
      unscanned: "",
      scan: { depth: 0, quoted: false, escaped: false, closed: false },
    };
    calls.push(call);
    byIndex.set(index, call);
    if (id) byId.set(id, call);
    return call;
  }

  /** Takes in the id and name of a fragment, which may start another call. */
  function identify(
    call: StreamedCall,
    id: string,
    name: string,
    piece: string,
  ) {
    const { draft, index } = call;
    const isTool = (called: string) => turn.table.has(toolName(called));
    if (id && call.sentId && id !== call.sentId) {
      // Some servers give each fragment of one call an id of its own.
      const goesOn = name
        ? name === draft.name &&
          draft.text &&
          /^\s*[^\s{]/.test(piece) &&
          !isWhole(call)
        : !piece.trim() || !isWhole(call);
      if (!goesOn) return begin(index, id, name);
    } else if (id && !call.sentId) {
      if (name && isWhole(call)) return begin(index, id, name);
      call.sentId = id;
      if (draft.state === "waiting") draft.id = id;
    }
    if (!name) return call;
    if (name === draft.name) {
      call.renamed ||= !id || index === undefined;
    } else if (
      draft.name &&
      (isWhole(call) ||
        (isTool(name) && isTool(draft.name) && !isTool(draft.name + name)))
    ) {
      return begin(index, id, name);
    } else {
      turn.rename(
        draft,
        name.startsWith(draft.name) ? name : draft.name + name,
      );
    }
    return call;
  }

  return (fragment) => {
    const index = fragment.index ?? undefined;
    const id = fragment.id ? sentId(fragment) : "";
    const name = (fragment.function ?? fragment.custom)?.name ?? "";
    const sent = fragment.function?.arguments ?? fragment.custom?.input ?? "";
    const piece = typeof sent === "string" ? sent : jsonOf(sent);

    let call = index === undefined ? latest : byIndex.get(index);
    const known = id && id !== call?.sentId ? byId.get(id) : undefined;
    // A known id with a name at another index is a new call with a repeated id.
    if (known && (!name || known.index === index)) call = known;
    if (!call) {
      if (!id && !name && !piece) return;
      // Some servers count fragments, not calls.
      const goesOn = !id && !name && latest?.draft.name && !isWhole(latest);
      call = (goesOn && latest) || begin(index, id, name);
    } else if (id || name) call = identify(call, id, name, piece);
    if (call.renamed && piece.trim()) {
      call.renamed = false;
      if (isWhole(call)) call = begin(call.index, id, call.draft.name);
    }
    latest = call;

    const { draft } = call;
    if (draft.state === "waiting" && draft.name) {
      if (piece || !isUnfinished(turn, draft.name)) turn.start(draft);
    }
    call.unscanned += piece;
    turn.append(draft, piece);
    for (const key in fragment) {
      if (key === "function" || key === "index" || key === "id") continue;
      grow(call.wire as Fields, key, (fragment as Fields)[key]);
    }
  };
}

/** Mistral's SDK writes a missing id as "null". */
export function sentId({ id }: WireCall): string {
  return id === "null" || !String(id ?? "").trim() ? "" : String(id);
}

function isUnfinished({ table }: TurnBuilder, called: string): boolean {
  const name = toolName(called);
  if (table.has(name)) return false;
  return ["functions.", ...table.keys()].some((full) => full.startsWith(name));
}

/** Whether the arguments' outermost bracket has closed. */
function isWhole(call: StreamedCall): boolean {
  const { scan } = call;
  for (const mark of call.unscanned) {
    if (scan.escaped) scan.escaped = false;
    else if (mark === '"') scan.quoted = !scan.quoted;
    else if (scan.quoted) scan.escaped = mark === "\\";
    else if (mark === "{") scan.depth++;
    else if (mark === "}" && --scan.depth === 0) scan.closed = true;
  }
  call.unscanned = "";
  return scan.closed;
}

const GROWING = /content|reasoning|thinking|refusal|text|summary|input/;

/** Adds a field of a delta to what came before: prose grows, the rest is set. */
export function grow(into: Fields, key: string, value: unknown): void {
  if (value === null || value === undefined || key in Object.prototype) return;
  const old = into[key];
  if (Array.isArray(value)) {
    const list = (into[key] = Array.isArray(old) ? old : []) as Fields[];
    for (const item of value as Fields[]) {
      const last = list[list.length - 1];
      const continues =
        typeof item?.["index"] === "number" &&
        last?.["index"] === item["index"] &&
        last["type"] === item["type"] &&
        !("data" in item);
      if (continues) growAll(last, item);
      else list.push(Object(item) === item ? growAll({}, item) : item);
    }
  } else if (typeof value === "object") {
    into[key] = growAll(Object(old) === old ? (old as Fields) : {}, value);
  } else if (typeof old === "string" && (value === "" || GROWING.test(key))) {
    into[key] = old + value;
  } else into[key] = value;
}

function growAll(into: Fields, delta: object): Fields {
  for (const [key, value] of Object.entries(delta)) grow(into, key, value);
  return into;
}
