import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { EVENT_SOURCES } from "../../../protocol/event-kinds.ts";
import { WebUrl } from "../../../protocol/outside.ts";
import { MAX_RULES, OutsideEvent, Routed, RoutingRule } from "../../../protocol/routing.ts";
import { shorten } from "../../../protocol/text.ts";
import { Id, Name, Text } from "../../gate/fields.ts";
import { fingerprintOf } from "../../gate/ids.ts";
import { action, read } from "../../gate/operation.ts";
import { PageInput, PageOf, pageOf } from "../../gate/paging.ts";
import { rehearse } from "../../gate/rehearse.ts";
import { findTasks, loadTask, originFrom, timelineOf } from "../board/index.ts";
import { findErrands } from "../errands/index.ts";
import { endSubscriptions } from "../links/index.ts";
import { TaskResult, taskResult } from "../pipeline/index.ts";
import { filingText } from "../prompts/index.ts";
import { fileTask } from "../tasks/index.ts";
import type { Arrival } from "./arrival.ts";
import { askForge } from "./ask-forge.ts";
import { subscribeToOrigin } from "./file.ts";
import { route } from "./route.ts";
import { loadRules, saveRules } from "./rule-book.ts";
import { DEFAULT_RULES } from "./rules.ts";
import { Attributes, asText } from "./sources/custom.ts";

const MAX_EXCERPT_CHARS = 1000;

const Rules = z.array(RoutingRule).max(MAX_RULES);
const RuleBook = z.object({
  rules: Rules,
  defaults: Rules.describe("They apply where none of the rules matches."),
});

export const listRoutingRules = read({
  name: "listRoutingRules",
  description: "The rules that say what an event does, in order. The first that matches wins.",
  input: {},
  output: RuleBook,
  run: async (call) => ({ rules: await loadRules(call), defaults: [...DEFAULT_RULES] }),
});

export const setRoutingRules = action({
  name: "setRoutingRules",
  description:
    "Replace the routing rules. An author without write access matches only a rule with a condition on writeAccess.",
  input: { rules: Rules },
  output: RuleBook,
  destructive: true,
  idempotent: true,
  async run(call, { rules }) {
    await saveRules(call, rules, "rules");
    return { rules, defaults: [...DEFAULT_RULES] };
  },
});

export const previewRouting = read({
  name: "previewRouting",
  description: "A dry run: which rule an event would hit, and what would come of it. Nothing is changed.",
  input: {
    source: z.enum(EVENT_SOURCES),
    type: Id,
    url: WebUrl.optional(),
    title: Text.default(""),
    text: Text.default(""),
    author: Name.optional(),
    writeAccess: z.boolean().default(true),
    attributes: Attributes.default({}),
    projectId: Id.optional().describe("The webhook's."),
    rules: Rules.optional().describe("In place of those that are saved."),
  },
  output: Routed,
  run: (call, { rules, projectId = null, url = null, author = null, attributes, ...rest }) =>
    rehearse(call, async (inside) => {
      const event = { ...rest, url, author, attributes: asText(attributes) };
      return route(inside, { event, key: "", happenedAt: 0 }, rules ?? (await loadRules(inside)), projectId);
    }),
});

export const scanDeliveries = read({
  name: "scanDeliveries",
  description:
    "What has come in lately, newest first, with the rule that each event hit and what came of it.",
  input: PageInput,
  output: PageOf(
    Routed.extend({
      id: z.string(),
      at: z.number(),
      source: z.enum(EVENT_SOURCES),
      webhookId: z.string().nullable().describe("Null for what polling found."),
      event: OutsideEvent.nullable().describe("With only the start of a long text."),
      waiting: z.boolean().describe("The forge has still to be asked about it."),
    }),
  ),
  async run(call, args) {
    const errands = await findErrands(call, { kind: askForge.name });
    const query = call.sql.selectFrom("deliveries").selectAll().where("workspaceId", "=", call.workspace.id);
    return pageOf(call, { tool: "scanDeliveries", args }, query, (row) => {
      const { id, at, source, webhookId, waitsFor } = row;
      const arrival: Arrival | null = JSON.parse(row.arrival ?? "null");
      const event = arrival && { ...arrival.event, text: shorten(arrival.event.text, MAX_EXCERPT_CHARS) };
      const problem = errands.find(({ subject }) => subject === waitsFor)?.problem ?? "";
      const routed: Routed = row.routed
        ? JSON.parse(row.routed)
        : {
            hit: null,
            tasks: [],
            note: `It waits for the forge to say who its author is. ${problem}`.trim(),
          };
      return { id, at, source, webhookId, event, waiting: waitsFor !== null, ...routed };
    });
  },
});

export const followUpEvent = action({
  name: "followUpEvent",
  description:
    "File a task for an event that came after its task had landed. It takes over the subscription.",
  input: {
    taskId: Id,
    seq: z.int().optional().describe("The event's, on the timeline. By default the latest."),
  },
  output: TaskResult,
  idempotent: true,
  async run(call, { taskId, seq }) {
    const landed = await loadTask(call, taskId);
    const late = (await timelineOf(call, taskId, ["event"])).findLast(
      (each) => each.effect === "landed" && each.seq === (seq ?? each.seq),
    );
    if (!late)
      throw new Refusal(
        "not_found",
        `No such event has come since ${taskId} landed. \`reeve task show ${taskId}\` has its timeline.`,
      );
    const twinKey = fingerprintOf(["follow-up", late.seq]);
    const [twin] = await findTasks(call, { twinKey });
    if (twin) return taskResult(call, twin, [`${twin.id} was already filed for this event.`]);
    const { outside } = late;
    const task = await fileTask(call, {
      title: `Follow up on ${taskId}`,
      source: "follow_up",
      flow: "quick",
      priority: landed.priority,
      details: {
        body: filingText(outside, taskId),
        provisionalTitle: true,
        namespace: landed.details.namespace,
        origin: originFrom(landed),
      },
      dependsOn: [],
      projectId: landed.projectId ?? undefined,
      targetBranch: landed.facts.target ?? undefined,
      twinKey,
    });
    if (outside.url !== null) await endSubscriptions(call, taskId, outside.url);
    await subscribeToOrigin(call, task, outside);
    return taskResult(call, task.id);
  },
});
