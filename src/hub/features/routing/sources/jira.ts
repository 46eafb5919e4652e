import { z } from "zod";
import type { EventType } from "../../../../protocol/event-kinds.ts";
import { isRecord } from "../../../../protocol/http.ts";
import { WebUrl } from "../../../../protocol/outside.ts";
import { fingerprintOf } from "../../../gate/ids.ts";
import { type Arrival, Words } from "../arrival.ts";
import { MAX_SERVICE_BYTES, type Source } from "./source.ts";

const User = z.object({ displayName: Words, accountType: z.string().optional() }).nullish();
type User = z.infer<typeof User>;

/** Wiki markup, or a tree in the Atlassian Document Format. */
const RichText = z
  .unknown()
  .optional()
  .transform((body) => plainTextOf(body).trim());

/** Every object has a `toString`, so one that Jira left out is not missing. */
const Side = z.string().catch("");

const Payload = z.object({
  timestamp: z.int().default(0),
  issue_event_type_name: Words,
  user: User,
  issue: z.object({
    self: WebUrl,
    key: z.string().regex(/^\w+-\d+$/),
    fields: z
      .object({
        summary: Words,
        description: RichText,
        labels: z.array(z.string()).nullish(),
        assignee: User,
      })
      .prefault({}),
  }),
  comment: z
    .object({
      id: z.string().regex(/^\w+$/).or(z.number().transform(String)).optional(),
      body: RichText,
      author: User,
    })
    .nullish(),
  changelog: z
    .object({ items: z.array(z.object({ field: z.string(), fromString: Side, toString: Side })).default([]) })
    .nullish(),
});

const MAX_DEPTH = 50;
const INLINE = ["text", "mention", "emoji", "inlineCard"];

function plainTextOf(node: unknown, depth = 0): string {
  if (typeof node === "string") return node;
  if (!isRecord(node) || depth > MAX_DEPTH) return "";
  const attrs = isRecord(node.attrs) ? node.attrs : {};
  const parts = Array.isArray(node.content) ? node.content : [node.text ?? attrs.text ?? attrs.url];
  const text = parts.map((part) => plainTextOf(part, depth + 1)).join("");
  if (node.type === "blockquote") return `${text.trimEnd().replace(/^/gm, "> ")}\n`;
  return INLINE.some((type) => type === node.type) ? text : `${text}\n`;
}

/** Jira Cloud marks the customers of a service desk, and apps. Data Center marks nobody. */
const isStaff = (user: User): boolean => Boolean(user) && (user?.accountType ?? "atlassian") === "atlassian";

const labelsIn = (text: string): string[] => text.split(" ").filter(Boolean);

function read(name: string, payload: unknown): Arrival[] {
  if (!["comment_created", "jira:issue_created", "jira:issue_updated"].includes(name)) return [];
  // Jira Server names no issue here, and sends the comment in an update of the issue too.
  if (name === "comment_created" && isRecord(payload) && !payload.issue) return [];
  const { timestamp, issue_event_type_name, user, issue, comment, changelog } = Payload.parse(payload);
  const { key, fields } = issue;
  const page = `${issue.self.replace(/\/rest\/.*$/, "")}/browse/${key}`;
  const attributes = { project: key.replace(/-\d+$/, ""), key };
  const arrival = (type: EventType, what: string, by: User, more: Record<string, string> = {}): Arrival => ({
    event: {
      source: "jira",
      type,
      url: page,
      title: fields.summary,
      text: fields.description,
      author: by?.displayName || null,
      writeAccess: isStaff(by),
      attributes: { ...attributes, ...more },
    },
    key: `${page} ${type} ${what}`,
    happenedAt: timestamp,
  });

  const isNew = name === "jira:issue_created";
  const change = (field: string): { fromString: string; toString: string } | undefined =>
    changelog?.items.find((item) => item.field === field);
  const had = labelsIn(change("labels")?.fromString ?? "");
  const labels = isNew ? (fields.labels ?? []) : labelsIn(change("labels")?.toString ?? "");
  const assignee = isNew ? fields.assignee?.displayName : change("assignee")?.toString;
  const arrivals = [
    ...labels
      .filter((label) => !had.includes(label))
      .map((label) => arrival("issue.labeled", label, user, { label })),
    ...(assignee ? [arrival("issue.assigned", assignee, user, { assignee })] : []),
  ];
  if (!comment || issue_event_type_name === "issue_comment_edited") return arrivals;
  const { event, ...rest } = arrival("comment", comment.id ?? fingerprintOf(comment), comment.author);
  const url = comment.id ? `${page}?focusedCommentId=${comment.id}` : page;
  return [...arrivals, { ...rest, happenedAt: 0, event: { ...event, url, text: comment.body } }];
}

export const jira: Source = {
  maxBytes: MAX_SERVICE_BYTES,
  signatureHeaders: ["x-hub-signature"],
  deliveryHeaders: ["x-atlassian-webhook-identifier"],
  nameOf: (_header, payload) =>
    isRecord(payload) && typeof payload.webhookEvent === "string" ? payload.webhookEvent : "",
  read,
};
