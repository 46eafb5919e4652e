import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { CHANNEL_KINDS, NEEDS_YOU, TOPICS, type Topic } from "../../../protocol/notifications.ts";
import { WebUrl } from "../../../protocol/outside.ts";
import type { Call } from "../../gate/call.ts";
import { Id, Name } from "../../gate/fields.ts";
import { newId } from "../../gate/ids.ts";
import { action, read } from "../../gate/operation.ts";
import { hurryErrand } from "../errands/index.ts";
import {
  addressOf,
  ChannelRecord,
  findChannels,
  loadChannel,
  markLookedAt,
  recordOf,
  saveChannel,
  sealAddress,
} from "./channels.ts";
import { attempt, notifyChannel, recordAttempt } from "./errand.ts";
import { fold, Notification } from "./message.ts";
import { inboxUrl, noticesAfter } from "./notices.ts";

const MAX_CHANNELS = 20;

const Topics = z.array(z.enum(TOPICS)).max(20);
const Secret = z
  .string()
  .min(1)
  .max(1000)
  .describe("ntfy's access token, or what a plain webhook is signed with.");
const ChannelResult = z.object({ channel: ChannelRecord });

const stored = (topics: readonly Topic[]): string =>
  JSON.stringify(TOPICS.filter((each) => topics.includes(each)));

async function requireFreeName(call: Call, name: string, ownId?: string): Promise<void> {
  if ((await findChannels(call, { name })).some(({ id }) => id !== ownId))
    throw new Refusal("invalid_argument", `There is a channel "${name}" already. Choose another name.`);
}

export const createChannel = action({
  name: "createChannel",
  description:
    "Have notifications sent to ntfy, Slack, Discord or a signed webhook. No operation returns its URL.",
  input: {
    kind: z.enum(CHANNEL_KINDS),
    url: WebUrl,
    secret: Secret.optional(),
    name: Name.optional().describe("By default, its kind."),
    topics: Topics.optional().describe(
      `By default ${NEEDS_YOU.join(" and ")}: only when a person is needed.`,
    ),
  },
  output: ChannelResult,
  secretArguments: ["url", "secret"],
  async run(call, { kind, url, secret = null, name = kind, topics }) {
    const { id: workspaceId, lastEvent, notifiedUpTo } = call.workspace;
    await requireFreeName(call, name);
    if ((await findChannels(call)).length >= MAX_CHANNELS)
      throw new Refusal("not_allowed", `A workspace has at most ${MAX_CHANNELS} channels. Remove one first.`);
    const id = newId("channel");
    const address = await sealAddress(call, kind, { url, secret });
    await call.sql
      .insertInto("channels")
      .values({
        workspaceId,
        id,
        name,
        kind,
        ...address,
        topics: stored(topics ?? NEEDS_YOU),
        toldUpTo: lastEvent,
      })
      .execute();
    await markLookedAt(call, notifiedUpTo ?? lastEvent);
    await call.emit(null, { type: "configured", what: "channel", id });
    return { channel: recordOf(await loadChannel(call, id)) };
  },
});

export const updateChannel = action({
  name: "updateChannel",
  description:
    "Change a channel. With no topics it is silent. A new URL comes with its secret, if it has one.",
  input: {
    channelId: Id,
    name: Name.optional(),
    url: WebUrl.optional(),
    secret: Secret.optional(),
    topics: Topics.optional(),
  },
  output: ChannelResult,
  secretArguments: ["url", "secret"],
  destructive: true,
  idempotent: true,
  async run(call, { channelId: id, name, url, secret, topics }) {
    const channel = await loadChannel(call, id);
    if (name !== undefined) await requireFreeName(call, name, id);
    await saveChannel(call, id, { name: name ?? channel.name, ...(topics && { topics: stored(topics) }) });
    if (url !== undefined || secret !== undefined) {
      // The old secret is never sent to a new address, which would be a way to read it.
      const address = { url: url ?? addressOf(call, channel).url, secret: secret ?? null };
      const sealed = await sealAddress(call, channel.kind, address);
      await saveChannel(call, id, { ...sealed, problem: null, failedAt: null });
      await hurryErrand(call, notifyChannel.name, id);
    }
    await call.emit(null, { type: "configured", what: "channel", id });
    return { channel: recordOf(await loadChannel(call, id)) };
  },
});

export const removeChannel = action({
  name: "removeChannel",
  description: "Stop notifying a channel, and forget its URL.",
  input: { channelId: Id },
  output: z.object({ removed: z.boolean() }),
  destructive: true,
  async run(call, { channelId }) {
    const { id } = await loadChannel(call, channelId);
    await call.sql.deleteFrom("channels").where("id", "=", id).execute();
    if ((await findChannels(call)).length === 0) await markLookedAt(call, null);
    await call.emit(null, { type: "configured", what: "channel", id });
    return { removed: true };
  },
});

export const listChannels = read({
  name: "listChannels",
  description: "The channels that are notified, each with its latest failure.",
  input: {},
  output: z.object({ channels: z.array(ChannelRecord) }),
  run: async (call) => ({ channels: (await findChannels(call)).map(recordOf) }),
});

export const testChannel = action({
  name: "testChannel",
  description: "Send a test message to a channel now, and say how that went.",
  input: { channelId: Id },
  output: z.object({ sent: z.boolean(), message: z.string() }),
  async run(call, { channelId }) {
    await loadChannel(call, channelId);
    return { sent: false, message: "Not sent yet." };
  },
  async wait(call, { channelId }) {
    const channel = await loadChannel(call, channelId);
    const lines = ["Notifications will arrive here."];
    const notification = { title: "A test from Reeve", lines, url: inboxUrl(call), needsYou: false };
    const failure = await attempt(call, channel, { id: newId("test"), notification, notices: [] });
    await call.write((inside) => recordAttempt(inside, channelId, failure));
    return { sent: !failure, message: failure?.message ?? `${channel.host} took the test message.` };
  },
});

export const getNotification = read({
  name: "getNotification",
  description:
    "What has happened after an event and is still so, as one message, for a client that notifies by itself.",
  input: {
    after: z.int().min(0).optional().describe("The `upTo` of the last call. Left out, it starts from now."),
    topics: Topics.optional(),
  },
  output: z.object({ notification: Notification.nullable(), upTo: z.number() }),
  async run(call, { after, topics }) {
    const notices = after === undefined ? [] : await noticesAfter(call, after, topics ?? NEEDS_YOU);
    const notification = notices.length > 0 ? fold(notices, inboxUrl(call)) : null;
    return { notification, upTo: call.workspace.lastEvent };
  },
});
