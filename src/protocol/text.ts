/** The first `length` UTF-16 units of a text, less half a character at the cut. */
export function startOf(text: string, length: number): string {
  const start = text.slice(0, length);
  return /[\ud800-\udbff]$/.test(start) ? start.slice(0, -1) : start;
}

export const CUT_MARK = "…";

/** Cuts a text to about `length`, and marks the cut. */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${startOf(text, length - 1)}${CUT_MARK}` : text;
}

export function firstLine(text: string): string {
  return text.trim().split(/\r?\n/, 1)[0] ?? "";
}

/** Applies `change` to every string in a JSON value, keys left as they are. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  return JSON.parse(JSON.stringify(value, (_key, each) => (typeof each === "string" ? change(each) : each)));
}

/** The start of a text that fits in so many bytes of UTF-8. */
export function startInBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

/** As one word for a shell, quoted only if it has to be. */
export const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** One UTF-16 unit, spelled as JSON and YAML escape it. */
export const escaped = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** JSON leaves U+2028 and U+2029 as they are, and Node 24's line reader takes them for line ends. */
export const jsonLine = (value: object): string =>
  `${JSON.stringify(value).replace(/[\u2028\u2029]/g, escaped)}\n`;
