// A model with no knowledge. Asked, it opens a call and writes random characters,
// so its arguments are whatever the server's grammar lets through. Given a
// result, it says ANSWER.
import { gguf } from "./gguf.js";

export const ANSWER = "Done.";

const [ASKED, ANSWERED, END] = ["<asked>", "<answered>", "<end>"];
const [OPEN, CLOSE] = ["<call>", "</call>"];

const CHAT_TEMPLATE = [
  "{% for tool in tools or [] %}{{ tool.function.name }};{% endfor %}",
  "{% for message in messages %}",
  `{% if message.role == "assistant" %}${ASKED}{% else %}[{{ message.role }}]{% endif %}`,
  `{{ message.content or "" }}`,
  "{% for call in message.tool_calls or [] %}",
  `${OPEN}{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}${CLOSE}`,
  `{% endfor %}${END}{% endfor %}`,
  "{% if add_generation_prompt %}",
  `{% if messages[-1].role == "tool" %}${ANSWERED}{% else %}${ASKED}{% endif %}`,
  "{% endif %}",
].join("");

/** The kinds of token, as GGUF numbers them. */
const [NORMAL, UNKNOWN, CONTROL, USER_DEFINED, BYTE] = [1, 2, 3, 4, 6];

const TOKENS = [
  ...Array.from({ length: 256 }, (_, byte) => ({
    piece: `<0x${Buffer.of(byte).toString("hex").toUpperCase()}>`,
    text: String.fromCharCode(byte),
    kind: BYTE,
  })),
  ...[
    ["<unk>", UNKNOWN],
    ["\u2581", NORMAL],
    ...[ASKED, ANSWERED, END].map((text) => [text, CONTROL]),
    ...[OPEN, CLOSE, ANSWER].map((text) => [text, USER_DEFINED]),
  ].map(([text, kind]) => ({ piece: text, text, kind })),
];
const idOf = (text) => TOKENS.findIndex((token) => token.text === text);

/** What follows a token, wherever the grammar lets it. */
const SCRIPT = [
  [ASKED, OPEN],
  [CLOSE, END],
  [ANSWERED, ANSWER],
  [ANSWER, END],
];

/** Anywhere else. Closing marks are likely, which keeps values short. */
function freeLogit({ text, kind }) {
  if (text === CLOSE || /^["\]}]$/.test(text)) return 3;
  if (text === ",") return 1.5;
  return kind === BYTE && /[\w+.:@[{-]/.test(text) ? 0 : -30;
}

const WIDTH = 32;
const row = (value) => Array.from({ length: WIDTH }, (_, at) => value(at));

/**
 * The one layer is all zeros, so the next token depends only on the last one.
 * An embedding has a 1 at that token's place in SCRIPT, or else just past it.
 */
export function tinyModel() {
  const embeddings = TOKENS.map(({ text }) => {
    const step = SCRIPT.findIndex(([last]) => last === text);
    return row((at) => Number(at === (step < 0 ? SCRIPT.length : step)));
  });
  const logits = TOKENS.map((token) =>
    row((at) => (SCRIPT[at]?.[1] === token.text ? 40 : freeLogit(token))),
  );
  // Normalising multiplies such an embedding by the root of its width.
  const norm = [row(() => WIDTH ** -0.5)];
  const zeros = row(() => row(() => 0));
  return gguf(
    {
      "general.architecture": ["string", "llama"],
      "llama.block_count": ["uint32", 1],
      "llama.context_length": ["uint32", 8192],
      "llama.embedding_length": ["uint32", WIDTH],
      "llama.feed_forward_length": ["uint32", WIDTH],
      "llama.attention.head_count": ["uint32", 1],
      "llama.attention.layer_norm_rms_epsilon": ["float32", 1e-6],
      "tokenizer.chat_template": ["string", CHAT_TEMPLATE],
      "tokenizer.ggml.model": ["string", "llama"],
      "tokenizer.ggml.tokens": ["string", TOKENS.map(({ piece }) => piece)],
      "tokenizer.ggml.token_type": ["int32", TOKENS.map(({ kind }) => kind)],
      "tokenizer.ggml.unknown_token_id": ["uint32", idOf("<unk>")],
      "tokenizer.ggml.bos_token_id": ["uint32", idOf(END)],
      "tokenizer.ggml.eos_token_id": ["uint32", idOf(END)],
      "tokenizer.ggml.add_space_prefix": ["bool", false],
    },
    {
      "token_embd.weight": embeddings,
      "blk.0.attn_norm.weight": norm,
      "blk.0.attn_q.weight": zeros,
      "blk.0.attn_k.weight": zeros,
      "blk.0.attn_v.weight": zeros,
      "blk.0.attn_output.weight": zeros,
      "blk.0.ffn_norm.weight": norm,
      "blk.0.ffn_gate.weight": zeros,
      "blk.0.ffn_up.weight": zeros,
      "blk.0.ffn_down.weight": zeros,
      "output_norm.weight": norm,
      "output.weight": logits,
    },
  );
}
