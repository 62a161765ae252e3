import { expect, test } from "vitest";
import { parseJsonText } from "../../src/support/json-file.js";

function complaint(text) {
  try {
    return parseJsonText("tools.json", text);
  } catch ({ diagnostics: [{ message, fix }] }) {
    return `${message} ${fix}`;
  }
}

test.each([
  [/is empty/, " \n"],
  [/Markdown fence/, "```json\n[]\n```"],
  [/straight double quotes/, "[{'name': 'a'}]"],
  [/straight double quotes/, "[{“name”: 1}]"],
  [/Python/, '[{"strict": True}]'],
  [/nests too deeply/, "[".repeat(100_000)],
])("bad JSON is explained: %s", (message, text) => {
  expect(complaint(text)).toMatch(message);
});
