import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import type { HubEvent } from "../../../protocol/events.ts";
import { WebUrl } from "../../../protocol/outside.ts";
import { isForAgent, OutsideEvent } from "../../../protocol/routing.ts";
import { STATUSES } from "../../../protocol/vocabulary.ts";
import { onTask, taskAgentOf } from "../../gate/caller.ts";
import { eventOf } from "../../gate/event-log.ts";
import { Id, Message, Reason, Title } from "../../gate/fields.ts";
import { action, read } from "../../gate/operation.ts";
import { pageOf } from "../../gate/paging.ts";
import { loadTask, statusOf, timelineQuery } from "../board/index.ts";
import { markTold } from "../dispatch/index.ts";
import { Link, linksOf, resourceOf, saveLink } from "../links/index.ts";
import { reviseTask } from "../pipeline/index.ts";
import { findProject } from "../projects/index.ts";
import { holdsPhase } from "./standing.ts";

/** Beyond this an entry may be cut to fit the result, and so is left to come whole in a prompt. */
const MAX_TOLD_BYTES = 48 * 1024;

const MAX_LINKS = 100;

const Named = z.object({ id: z.string(), name: z.string() });

const Said = z.object({ seq: z.number(), at: z.number(), from: z.string(), text: z.string() });

const OwnEntry = z.discriminatedUnion("kind", [
  Said.extend({ kind: z.literal("instruction") }),
  Said.extend({ kind: z.literal("event"), ...OutsideEvent.shape }),
]);

function entriesOf(event: HubEvent): z.infer<typeof OwnEntry>[] {
  const { seq, at } = event;
  if (event.type === "instruction")
    return [{ seq, kind: "instruction", at, from: event.actor.name, text: event.text }];
  if (event.type !== "event" || !isForAgent(event.effect)) return [];
  const { outside } = event;
  return [{ seq, kind: "event", at, from: outside.author ?? outside.source, ...outside }];
}

export const getMyTask = read({
  name: "get_my_task",
  description: "Your task, its instructions and its events.",
  offeredTo: onTask,
  input: { cursor: Id.optional() },
  output: Named.extend({
    status: z.enum(STATUSES),
    workspace: Named,
    project: Named.nullable(),
    namespace: z.string().nullable(),
    url: z.string(),
    links: z.array(Link),
    entries: z.array(OwnEntry),
    nextCursor: z.string().optional(),
  }),
  more: "The whole text comes in a prompt.",
  async run(call, args) {
    const { id, title, facts, details, projectId } = await loadTask(call, taskAgentOf(call).taskId);
    const project = await findProject(call, projectId);
    const request = { tool: `get_my_task:${id}`, args, oldestFirst: true, defaultLimit: 100 };
    const query = timelineQuery(call, id, ["instruction", "event"]);
    const { rows, nextCursor } = await pageOf(call, request, query, (row) => entriesOf(eventOf(row)));
    const entries = rows.flat();
    const whole = entries.filter((entry) => Buffer.byteLength(JSON.stringify(entry)) <= MAX_TOLD_BYTES);
    await markTold(call, (entry) => "event" in entry && whole.some(({ seq }) => seq === entry.event));
    return {
      id,
      name: title,
      status: statusOf(facts),
      workspace: { id: call.workspace.id, name: call.workspace.name },
      project: project ? { id: project.id, name: project.name } : null,
      namespace: details.namespace,
      url: `${call.services.publicUrl()}/tasks/${id}`,
      links: await linksOf(call, id),
      entries,
      nextCursor,
    };
  },
});

export const updateMyTask = action({
  name: "update_my_task",
  description: "Rename your task.",
  offeredTo: holdsPhase,
  input: { name: Title },
  output: Named,
  destructive: true,
  idempotent: true,
  async run(call, { name }) {
    const task = await loadTask(call, taskAgentOf(call).taskId);
    await reviseTask(call, task, { title: name, details: { provisionalTitle: false } });
    return { id: task.id, name };
  },
});

export const createLink = action({
  name: "create_link",
  description: "Link a URL to your task. Subscribe to be woken by its comments.",
  offeredTo: holdsPhase,
  input: { url: WebUrl, relevance: Reason, title: Title.optional(), subscribe: z.boolean().optional() },
  output: z.object({ link: Link }),
  idempotent: true,
  async run(call, { url, relevance, title, subscribe }) {
    const { taskId } = taskAgentOf(call);
    const links = await linksOf(call, taskId);
    const known = links.find((link) => resourceOf(link.url) === resourceOf(url));
    if (!known && links.length >= MAX_LINKS)
      throw new Refusal("not_allowed", `A task may have ${MAX_LINKS} links. Put the rest in a report.`);
    // Linking one's own comment on a pull request must not end the subscription to it.
    const subscribed = subscribe ?? known?.subscribed ?? false;
    const link = { url, relevance, title: title ?? known?.title ?? null, subscribed };
    await saveLink(call, taskId, link);
    return { link };
  },
});

export const report = action({
  name: "report",
  description: "Post to your task's timeline, which is what the person reads.",
  offeredTo: onTask,
  input: { message: Message.describe("Markdown.") },
  output: z.object({ reported: z.literal(true) }),
  async run(call, { message }) {
    await call.emit(taskAgentOf(call).taskId, { type: "report", text: message });
    return { reported: true as const };
  },
});
