import { createHmac } from "node:crypto";
import type { ChannelKind } from "../../../protocol/notifications.ts";
import { VERSION } from "../../../protocol/version.ts";
import type { Notice, Notification } from "./message.ts";

const NTFY_PRIORITY = { usual: 3, high: 4 };
const DISCORD_SUPPRESS_EMBEDS = 4;

export interface Address {
  url: string;
  /** ntfy's access token, or what a plain webhook is signed with. */
  secret: string | null;
}

export interface Parcel {
  /** The same when the same notices are sent again. */
  id: string;
  notification: Notification;
  notices: readonly Notice[];
}

export interface Post {
  url: string;
  headers?: Record<string, string>;
  /** JSON. */
  body: string;
}

const forSlack = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const forDiscord = (text: string): string => text.replace(/[\\*_~`|<>[\]()#-]/g, "\\$&");

/** Each service's request. A notification's few short lines fit the smallest of them, Discord's 2,000 characters. */
export const FORMATS: Record<ChannelKind, (address: Address, parcel: Parcel) => Post> = {
  ntfy({ url, secret }, { notification: { title, lines, url: click, needsYou } }) {
    // JSON goes to the server's root and names its topic. Headers could not carry all text.
    const root = new URL(url);
    const path = root.pathname.split("/").filter(Boolean);
    const topic = path.pop();
    root.pathname = path.map((part) => `${part}/`).join("");
    const priority = needsYou ? NTFY_PRIORITY.high : NTFY_PRIORITY.usual;
    return {
      url: root.href,
      ...(secret !== null && { headers: { authorization: `Bearer ${secret}` } }),
      body: JSON.stringify({ topic, title, message: lines.join("\n"), click, priority }),
    };
  },

  slack: ({ url }, { notification: { title, lines, url: page } }) => ({
    url,
    body: JSON.stringify({
      text: [`*<${page}|${title}>*`, ...lines.map(forSlack)].join("\n"),
      unfurl_links: false,
      unfurl_media: false,
    }),
  }),

  discord({ url }, { notification: { title, lines, url: page } }) {
    // Without this, Discord answers that all is well before it knows.
    const waiting = new URL(url);
    waiting.searchParams.set("wait", "true");
    // The URL that Discord hands out gets a deprecated version of its API, which tells a wait in milliseconds.
    waiting.pathname = waiting.pathname.replace(/^\/api\/webhooks\//, "/api/v10/webhooks/");
    return {
      url: waiting.href,
      // Discord requires this form.
      headers: { "user-agent": `DiscordBot (${new URL(page).origin}, ${VERSION}) reeve` },
      body: JSON.stringify({
        content: [`**[${title}](<${page}>)**`, ...lines.map(forDiscord)].join("\n"),
        allowed_mentions: { parse: [] },
        flags: DISCORD_SUPPRESS_EMBEDS,
      }),
    };
  },

  webhook({ url, secret }, { id, notification, notices }) {
    const body = JSON.stringify({ delivery: id, ...notification, notices });
    const signature = createHmac("sha256", secret ?? "")
      .update(body)
      .digest("hex");
    return { url, headers: { "x-reeve-signature": `sha256=${signature}`, "x-reeve-delivery": id }, body };
  },
};
