// Malformed answers, made by applying kinds of mistake to sound ones. The kinds
// are those that bug reports about structured output show; the texts and their
// labels are model-written, and none was captured from a provider.

export interface Report {
  status: "open" | "in_progress" | "closed";
  summary: string;
  totalCents: number;
  urgent: boolean;
  labels: ("bug" | "idea" | "billing")[];
  steps: { action: string; minutes: number }[];
  ownerName?: string;
}

const SOUND: Report[] = [
  {
    status: "in_progress",
    summary: "The kettle leaks",
    totalCents: 4200,
    urgent: true,
    labels: ["bug"],
    steps: [{ action: "call back", minutes: 5 }],
    ownerName: "night shift",
  },
  {
    status: "open",
    summary: "Charged twice, see {invoice} [2]",
    totalCents: 129900,
    urgent: false,
    labels: ["billing", "bug"],
    steps: [
      { action: "refund", minutes: 2 },
      { action: "apologise", minutes: 1 },
    ],
  },
  {
    status: "closed",
    summary: "Voir https://example.com/aide // déjà réglé",
    totalCents: 1000,
    urgent: false,
    labels: ["idea"],
    steps: [{ action: "archive", minutes: 0 }],
    ownerName: "équipe 2",
  },
  {
    status: "in_progress",
    summary: "Two lines:\nfirst, second",
    totalCents: 2500,
    urgent: true,
    labels: ["idea", "billing"],
    steps: [{ action: "check: stock", minutes: 12 }],
  },
  {
    status: "open",
    summary: 'The box says "fragile" on top',
    totalCents: 7150,
    urgent: true,
    labels: ["billing"],
    steps: [
      { action: "replace", minutes: 30 },
      { action: "log", minutes: 3 },
    ],
    ownerName: "returns",
  },
];

type Mistake = (report: Report) => string;

const json = (value: unknown): string => JSON.stringify(value);
const pretty = (value: unknown): string => JSON.stringify(value, null, 2);
const fenced = (text: string): string => `\`\`\`json\n${text}\n\`\`\``;
const edited =
  (change: (report: Report) => object): Mistake =>
  (report) =>
    json({ ...report, ...change(report) });
const rewritten =
  (pattern: RegExp, replacement: string): Mistake =>
  (report) =>
    pretty(report).replace(pattern, replacement);
const other = (report: Report): Report => ({
  ...report,
  urgent: !report.urgent,
});
const singleQuoted: Mistake = (report) =>
  json(report).replace(/\\?"/g, (quote) => (quote === '"' ? "'" : '"'));

/** The sound answer is the only thing that these can mean. */
const ONE_READING: Record<string, Mistake> = {
  "code fence": (r) => fenced(pretty(r)),
  "prose before": (r) => `Here is the report:\n${json(r)}`,
  "prose around a fence": (r) => `Sure!\n${fenced(pretty(r))}\nAnything else?`,
  "brackets in the prose": (r) => `I set {status} as [1] says: ${json(r)}`,
  "reasoning first": (r) => `<think>It may be urgent.</think>\n${json(r)}`,
  "a draft in the reasoning": (r) =>
    `<think>${json(other(r))}? No.</think>${json(r)}`,
  "reasoning with no opening tag": (r) =>
    `Maybe ${json(other(r))}</think>${json(r)}`,
  "answer tags": (r) => `<answer>${json(r)}</answer>`,
  "an end token": (r) => `${json(r)}<|im_end|>`,
  "a fence left open": (r) => `\`\`\`json\n${pretty(r)}`,
  "said twice": (r) => `${json(r)}\n${pretty(r)}`,
  "encoded twice": (r) => json(json(r)),
  "doubled outer braces": (r) => `{${json(r)}}`,
  "an extra closing brace": (r) => `${json(r)}}`,
  "trailing commas": rewritten(/(?<=[^,{[])\n(?=\s*[}\]])/g, ",\n"),
  "missing commas": rewritten(/,\n/g, "\n"),
  "single quotes": singleQuoted,
  "a Python dict": (r) =>
    singleQuoted(r).replace(":true", ": True").replace(":false", ": False"),
  "curly quotes on keys": rewritten(/"(\w+)":/g, "“$1”:"),
  "unquoted keys": rewritten(/"(\w+)":/g, "$1:"),
  "an unquoted value": rewritten(/(?<="status": )"(\w+)"/, "$1"),
  "line comments": rewritten(/("urgent": \w+,)/, "$1 // my guess"),
  "block comments": rewritten(/"labels"/, '/* from the subject */ "labels"'),
  "unescaped quotes and line breaks": (r) =>
    pretty(r).replaceAll('\\"', '"').replaceAll("\\n", "\n"),
  "a number as a string": edited((r) => ({ totalCents: `${r.totalCents}` })),
  "a thousands separator": edited((r) => ({
    totalCents: r.totalCents.toLocaleString("en-US"),
  })),
  "a boolean as a string": edited((r) => ({ urgent: `${r.urgent}` })),
  "a capitalised boolean": edited((r) => ({
    urgent: r.urgent ? "True" : "False",
  })),
  "an enum in capitals": edited((r) => ({ status: r.status.toUpperCase() })),
  "an enum as words": edited((r) => ({
    status: r.status.replace("_", " ").replace(/\b\w/g, (c) => c.toUpperCase()),
  })),
  "a list as a string": edited((r) => ({ steps: json(r.steps) })),
  "one object for a list": edited(({ steps }) => ({
    steps: steps[1] ? steps : steps[0],
  })),
  "one word for a list": edited(({ labels }) => ({
    labels: labels[1] ? labels : labels[0],
  })),
  "null for an optional": edited((r) => ({ ownerName: r.ownerName ?? null })),
  "keys in snake case": (r) =>
    json(r)
      .replace("totalCents", "total_cents")
      .replace("ownerName", "owner_name"),
  "capitalised keys": (r) =>
    json(r).replace(/"\w+":/g, (key) =>
      key.replace(/\w/, (c) => c.toUpperCase()),
    ),
  "an extra key": edited(() => ({ confidence: 0.9 })),
  "wrapped in the type's name": (r) => json({ Report: r }),
  "wrapped in a list": (r) => json([r]),
};

/** Any value that is made of these is a guess. */
const NO_READING: Record<string, Mistake> = {
  "cut inside the last string": (r) =>
    json({ ...r, ownerName: "day shift" }).slice(0, -7),
  "cut inside a number": (r) =>
    json({ ...r, steps: [{ action: "wait", minutes: 120 }] }).replace(
      /(?<="minutes":12).*/,
      "",
    ),
  "cut after a list's item": (r) =>
    json({ ...r, steps: [...r.steps, ...r.steps] }).replace(
      /(?<=\d\}),.*/,
      ",",
    ),
  "cut inside the reasoning": (r) => `<think>A first try: ${json(r)} But then`,
  "a correction that is cut": (r) =>
    `${json(r)} Sorry, I mean ${json(other(r)).slice(0, 60)}`,
  "two different answers": (r) => `Either ${json(r)} or ${json(other(r))}`,
  "a list of two answers": (r) => json([r, other(r)]),
  "items left out": rewritten(/\}\n {2}\]/, "}\n    // ... more steps\n  ]"),
  "closed too early": (r) =>
    `${json({ ...r, ownerName: undefined })}, "ownerName": "day shift"}`,
  "a missing property": edited(() => ({ totalCents: undefined })),
  "a missing list": edited(() => ({ steps: undefined })),
  "an unknown enum value": edited(() => ({ status: "escalated" })),
  "a negated enum value": edited((r) => ({ status: `not ${r.status}` })),
  "an unknown item": edited((r) => ({ labels: [...r.labels, "outage"] })),
  "a range for a number": edited(() => ({ totalCents: "1000-2000" })),
  "another unit": edited(() => ({ totalCents: "$42.00" })),
  "a misspelt optional key": edited(() => ({
    ownerName: undefined,
    ownreName: "day shift",
  })),
  "a key given twice": (r) => `${json(r).slice(0, -1)},"urgent":${!r.urgent}}`,
};

export interface Sample {
  kind: string;
  text: string;
  /** Absent where the text must be refused. */
  meant?: Report;
}

/** A mistake that leaves a sound answer unchanged gives no sample. */
export const CORPUS: Sample[] = SOUND.flatMap((meant) =>
  [
    ...Object.entries(ONE_READING).map(([kind, make]) => ({
      kind,
      text: make(meant),
      meant,
    })),
    ...Object.entries(NO_READING).map(([kind, make]) => ({
      kind,
      text: make(meant),
    })),
  ].filter(({ text }) => text !== json(meant) && text !== pretty(meant)),
);
