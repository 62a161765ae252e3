import { Ajv } from "ajv";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { FORMATS } from "../../src/model/constraints.js";
import * as checks from "../../templates/runtime/decode/values/checks.js";

const SAMPLES = {
  "date-time": ["2032-02-29T23:59:59.5+01:00", "2030-12-31t00:00:00z"],
  date: ["2032-02-29", "2030-11-30"],
  time: ["23:59:59.5+01:00", "00:00:00Z"],
  duration: ["P1Y2M3DT4H5M6S", "P2W", "PT1M"],
  email: ["a.b+c@mail.example.com"],
  hostname: ["a-b.example.com"],
  ipv4: ["192.0.2.255"],
  ipv6: ["2001:db8::1", "::ffff:192.0.2.1", "1:2:3:4:5:6:7:8"],
  uuid: ["123e4567-e89b-12d3-a456-426614174000"],
  uri: ["https://u@example.com:80/a%20b?q=1#f", "urn:a:b", "http://[::1]/"],
  "uri-reference": ["../a?b#c", "//example.com/a"],
};

/** What Ajv lets through against the RFCs: a quote, a line break, one slash before a host. */
const AJV_ALONE = /["\n]|:\/@?\[/;

/** Every text that is one edit or one cut away. */
function* neighbours(text) {
  for (let at = 0; at <= text.length; at++)
    for (const mark of ["", ...'0369afgzTZ:.-+/#?@[]% _"\né'.split("")])
      for (const cut of [0, 1, text.length])
        yield text.slice(0, at) + mark + text.slice(at + cut);
}

test.each([...FORMATS])("%s agrees with ajv-formats", (format, name) => {
  const ajv = addFormats(new Ajv()).compile({ type: "string", format });
  const check = new Map(Object.entries(checks)).get(name);
  const disputed = SAMPLES[format]
    .flatMap((sample) => [...neighbours(sample)])
    .filter((text) => check(text) !== (ajv(text) && !AJV_ALONE.test(text)));
  expect(disputed).toEqual([]);
});

test("multiples are judged on the decimals as written", () => {
  expect(checks.isMultiple(0.07, 0.01)).toBe(true);
  expect(checks.isMultiple(-1e21, 0.25)).toBe(true);
  expect(checks.isMultiple(0.075, 0.01)).toBe(false);
  expect(checks.isMultiple(4.5, 3)).toBe(false);
});

test("lengths count code points", () => {
  expect(checks.hasAtMost("😀😀", 2)).toBe(true);
  expect(checks.hasAtLeast("😀😀", 3)).toBe(false);
});
