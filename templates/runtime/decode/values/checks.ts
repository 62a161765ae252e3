// The tests behind value tags. Each takes linear time on any text.

function codePoints(text: string): number {
  let count = 0;
  for (let i = 0; i < text.length; i += text.codePointAt(i)! > 0xffff ? 2 : 1)
    count++;
  return count;
}

export function hasAtLeast(text: string, count: number): boolean {
  return text.length >= count * 2 || codePoints(text) >= count;
}

export function hasAtMost(text: string, count: number): boolean {
  return text.length <= count || codePoints(text) <= count;
}

/** Divides the decimals as written: in binary, 0.07 is no multiple of 0.01. */
export function isMultiple(value: number, step: number): boolean {
  if (Number.isInteger(step)) return value % step === 0;
  // Up to eight decimals, both are whole numbers of a unit.
  const units = Math.round(value * 1e8);
  const stepUnits = Math.round(step * 1e8);
  const isExact = units / 1e8 === value && stepUnits / 1e8 === step;
  if (isExact && Math.abs(units) < 1e15) return units % stepUnits === 0;
  const [a, b] = [decimal(value), decimal(step)];
  const scale = Math.min(a.exponent, b.exponent);
  const whole = ({ digits, exponent }: typeof a) =>
    BigInt(digits + "0".repeat(exponent - scale));
  return whole(a) % whole(b) === BigInt(0);
}

function decimal(value: number): { digits: string; exponent: number } {
  const [mantissa = "", power] = Math.abs(value).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  return { digits, exponent: Number(power) - digits.length + 1 };
}

export function isDate(text: string): boolean {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : NaN;
  // Engines roll 30 February over into March.
  return new Date(time).getUTCDate() === Number(text.slice(8));
}

export function isTime(text: string): boolean {
  return /^([01]\d|2[0-3])(:[0-5]\d){2}(\.\d{1,30})?(z|[+-]([01]\d|2[0-3])(:?[0-5]\d)?)$/i.test(
    text,
  );
}

export function isDateTime(text: string): boolean {
  const isJoined = /^[t ]$/i.test(text.charAt(10));
  return isJoined && isDate(text.slice(0, 10)) && isTime(text.slice(11));
}

export function isDuration(text: string): boolean {
  return /^P(\d+W|(?=.)(\d+Y)?(\d+M)?(\d+D)?(T(?=.)(\d+H)?(\d+M)?(\d+S)?)?)$/.test(
    text,
  );
}

export function isHostname(text: string): boolean {
  const name = text.replace(/\.$/, "");
  const isLabel = (label: string) =>
    /^(?!-)[a-z\d-]{0,62}[a-z\d]$/i.test(label);
  return name.length <= 253 && name.split(".").every(isLabel);
}

export function isEmail(text: string): boolean {
  const parts = /^([\w!#$%&'*+/=?^`{|}~.-]+)@(.*[^.])$/.exec(text);
  if (!parts || /^\.|\.\.|\.$/.test(parts[1]!)) return false;
  return parts[2]!.includes(".") && isHostname(parts[2]!);
}

export function isIpv4(text: string): boolean {
  return /^((25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\.){4}$/.test(`${text}.`);
}

export function isIpv6(text: string): boolean {
  if (text.length > 45) return false;
  const hex = text.replace(/[^:]*$/, (tail) => (isIpv4(tail) ? "0:0" : tail));
  const halves = hex.split("::");
  const groups = halves.flatMap((half) => (half ? half.split(":") : []));
  const isComplete =
    halves.length === 1
      ? groups.length === 8
      : halves.length === 2 && groups.length < 8;
  return isComplete && groups.every((group) => /^[\da-f]{1,4}$/i.test(group));
}

export function isUuid(text: string): boolean {
  return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);
}

export function isUriReference(text: string): boolean {
  if (/[^\w.~:/?#[\]@!$&'()*+,;=%-]|%(?![\da-f]{2})/i.test(text)) return false;
  // Brackets stand only around an IPv6 host.
  const host =
    /^(?:[^:/?#[\]]+:)?\/\/(?:[^/?#[\]]*@)?\[([^\]]*)\](?::\d*)?(?![^/?#])/.exec(
      text,
    );
  if (host && !isIpv6(host[1]!)) return false;
  return /^[^#[\]]*(?:#[^#[\]]*)?$/.test(text.slice(host?.[0].length));
}

export function isUri(text: string): boolean {
  return /^[a-z][a-z\d+.-]*:[^?#]/i.test(text) && isUriReference(text);
}
