import fc from "fast-check";
import { expect, test } from "vitest";
import type { ChannelKind } from "../../../protocol/notifications.ts";
import { FORMATS } from "./formats.ts";
import { fold, type Notice } from "./message.ts";

const PAGE = "https://hub.test/inbox";
const TRICKS = [
  "@everyone",
  "<!channel>",
  "<@U1>",
  "<@&1>",
  "<#C1>",
  "[a](https://x.test)",
  "<https://x.test|a>",
  "x.test",
  "tel:1",
  "\n# ",
  "\\",
  "\u202e",
  "*".repeat(200),
];

function postFor(kind: ChannelKind, texts: string[], url = "https://service.test/a") {
  const notices = texts.map(
    (text, id): Notice => ({ id, topic: "approval", at: 0, taskId: null, text, url: PAGE }),
  );
  const post = FORMATS[kind]({ url, secret: null }, { id: "1", notification: fold(notices, PAGE), notices });
  return { url: post.url, headers: post.headers, ...JSON.parse(post.body) };
}

test("no text mentions anyone, makes a link, adds a line or outgrows a service", () => {
  const text = fc
    .array(fc.oneof(fc.constantFrom(...TRICKS), fc.string({ unit: "grapheme" })))
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), (texts) => {
      const [ntfy, slack, discord] = [
        postFor("ntfy", texts),
        postFor("slack", texts),
        postFor("discord", texts),
      ];
      const afterTitle = (message: string): string => message.slice(message.indexOf("\n") + 1);
      for (const lines of [ntfy.message, afterTitle(slack.text), afterTitle(discord.content)]) {
        expect(lines).not.toMatch(/[@#][\w&]|:\/\/|\w[.:]\w|\u202e/);
        expect(lines.split("\n")).toHaveLength(Math.min(texts.length, 6));
      }
      expect(afterTitle(slack.text)).not.toMatch(/[<>]/);
      expect(afterTitle(discord.content).replace(/\\./g, "")).not.toMatch(/[<[*`]/);
      expect(discord.allowed_mentions).toEqual({ parse: [] });
      expect(discord.content.length).toBeLessThanOrEqual(2000);
      expect(Buffer.byteLength(ntfy.message)).toBeLessThanOrEqual(4096);
    }),
    { seed: 1, examples: [[Array(9).fill("#".repeat(500))], [Array(9).fill("語".repeat(500))]] },
  );
});

test("ntfy is sent its topic in the body, also behind a path, and Discord keeps its thread", () => {
  expect(postFor("ntfy", ["a"], "https://a.test/ntfy/alerts/")).toMatchObject({
    url: "https://a.test/ntfy/",
    topic: "alerts",
    click: PAGE,
  });
  expect(postFor("discord", ["a"], "https://a.test/1/t?thread_id=2").url).toBe(
    "https://a.test/1/t?thread_id=2&wait=true",
  );
});

test("Discord is asked for a version of its API that tells waits in seconds, by a user agent of its form", () => {
  expect(postFor("discord", ["a"], "https://a.test/api/webhooks/1/t")).toMatchObject({
    url: "https://a.test/api/v10/webhooks/1/t?wait=true",
    headers: { "user-agent": expect.stringMatching(/^DiscordBot \(https:\/\/hub\.test, \S+\)/) },
  });
});
