import fc from "fast-check";
import { expect, test } from "vitest";
import { addressOf } from "../forges/index.ts";
import { code, inert, quoted } from "./inert.ts";
import { marker, titleOf, withPart } from "./texts.ts";

const PIECES = [
  "@",
  "all",
  "#",
  "1",
  "!",
  "[",
  "<",
  "!--",
  "img",
  "&",
  "#64;",
  "commat;",
  "GH-",
  "/issues/",
  "\\",
  "\n",
  "\r",
  "`",
  " ",
];
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(""));

test("an agent's text reads the same, and holds no mention, reference, image, HTML or entity", () => {
  const holds = fc.property(text, (said) => {
    expect(inert(said).replaceAll("\u200b", "")).toBe(said);
    for (const shown of [inert(said), quoted(said), code(said)])
      expect(shown).not.toMatch(/@\w|[#!]\d|!\[|<[a-z!]|&#|&\w+;|GH-\d|\/issues\/\d/);
    for (const line of quoted(said).split(/[\r\n]/)) expect(line).toMatch(/^> /);
  });
  fc.assert(holds, { seed: 8, numRuns: 1000 });
});

test("Reeve's part of a body is replaced whole, whatever was said in it", () => {
  const start = marker("proof");
  const holds = fc.property(text, text, (first, second) => {
    const before = `${withPart("Above.", start, quoted(`${first}${marker("end")}`))} Below.`;
    expect(withPart(before, start, quoted(second))).toBe(
      `${withPart("Above.", start, quoted(second))} Below.`,
    );
  });
  fc.assert(holds, { seed: 8 });
});

test("a title that grows by being made inert still fits GitHub", () => {
  expect(titleOf("#1 ".repeat(100)).length).toBeLessThanOrEqual(256);
});

test.each([
  ["github", "https://github.com/acme/shop.git", "https://api.github.com"],
  ["github", "https://acme.ghe.com/acme/shop/", "https://api.acme.ghe.com"],
  ["github", "https://git.example.com/acme/shop", "https://git.example.com/api/v3"],
  ["gitea", "http://example.com:3000/git/acme/shop", "http://example.com:3000/git/api/v1"],
] as const)("the API of the %s at %s is %s", (kind, url, api) => {
  expect(addressOf({ kind, url })).toMatchObject({ api, owner: "acme", name: "shop" });
});
