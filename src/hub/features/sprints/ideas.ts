import { z } from "zod";
import { invalid } from "../../../protocol/arguments.ts";
import { isClosed, PRIORITIES } from "../../../protocol/vocabulary.ts";
import type { ActionCall, Call } from "../../gate/call.ts";
import { Id, Text, Title } from "../../gate/fields.ts";
import { action } from "../../gate/operation.ts";
import { asSeen } from "../../gate/reach.ts";
import { findNamesakes, loadTask, type Task, upstreamsOf } from "../board/index.ts";
import {
  admitMoveAnyway,
  MoveAnyway,
  orderViolations,
  passViolations,
  TaskResult,
  taskResult,
} from "../pipeline/index.ts";
import { changeText, DependsOn, fileTask, makeWait, requireRevision } from "../tasks/index.ts";
import { priorityFrom } from "./priority.ts";
import { requireStep } from "./schedule.ts";

const MAX_NAMESAKES = 5;

export const createIdea = action({
  name: "createIdea",
  description: "File a task in Ideas. Search first, so as not to file one twice.",
  grants: ["createIdea"],
  input: {
    title: Title,
    body: Text.default(""),
    priority: z.enum(PRIORITIES).default("P2"),
    projectId: Id.optional(),
    parentId: Id.optional(),
    dependsOn: DependsOn.default([]).describe("Tasks that must be done before it."),
    blocks: DependsOn.default([]).describe("Tasks that must wait for it."),
    overridePipelineOrder: MoveAnyway,
  },
  output: TaskResult,
  admit: admitMoveAnyway,
  async run(call, { title, body, projectId, parentId, dependsOn, blocks, overridePipelineOrder, ...args }) {
    const { priority, warnings } = priorityFrom(call, args.priority);
    const asked = parentId === undefined ? undefined : await loadTask(call, parentId);
    const parent = asked?.facts.closedByReeve ? asked : await nearestOpen(call, asked);
    if (asked && parent !== asked) {
      const place = parent ? `under ${parent.id}` : "at the top level";
      warnings.push(`${asked.id} is ${asked.facts.step}, so the idea was filed ${place} instead.`);
    }
    const namesakes = (await findNamesakes(asSeen(call), title)).slice(0, MAX_NAMESAKES);
    if (namesakes.length > 0) warnings.push(`An open task has the same title: ${namesakes.join(", ")}.`);

    const { kind } = call.caller;
    const task = await fileTask(call, {
      title,
      priority,
      dependsOn,
      source: kind === "session" || kind === "agent" ? kind : "person",
      flow: "full",
      step: "ideas",
      projectId: projectId ?? parent?.projectId ?? undefined,
      parentId: parent?.id,
      details: { body },
    });
    await link(call, task, [...new Set(blocks)], overridePipelineOrder);
    return taskResult(call, task.id, warnings);
  },
});

export const editUnstartedIdea = action({
  name: "editUnstartedIdea",
  description:
    "Change the title or body of a task that is still in Ideas. For any other, use proposeTaskChange.",
  grants: ["editUnstartedIdea"],
  input: {
    taskId: Id,
    revision: z.int().describe("The one that you last read."),
    title: Title.optional(),
    body: Text.optional(),
  },
  output: TaskResult,
  async admit(_call, { title, body }) {
    if (title === undefined && body === undefined) throw invalid("title", 'Give a new "title" or "body".');
  },
  destructive: true,
  async run(call, { taskId, revision, ...change }) {
    const task = await loadTask(call, taskId);
    requireStep(task, ["ideas"], "Only an idea can be edited this way; proposeTaskChange is for the others");
    requireRevision(task, revision);
    await changeText(call, task, change);
    call.ledTo({ taskId });
    return taskResult(call, taskId);
  },
});

async function nearestOpen(call: Call, task: Task | undefined): Promise<Task | undefined> {
  if (!task || !isClosed(task.facts.step)) return task;
  return task.parentId === null ? undefined : nearestOpen(call, await loadTask(call, task.parentId));
}

/** Makes others wait for a new idea. Any that is past Ideas is then ahead of it. */
async function link(
  call: ActionCall,
  idea: Task,
  blocks: string[],
  overridePipelineOrder: boolean,
): Promise<void> {
  const links = (await upstreamsOf(call, idea.id)).map((each) => ({
    ...each,
    step: idea.facts.step,
    upstreamStep: each.task.facts.step,
  }));
  const violations = orderViolations(links);
  for (const taskId of blocks) {
    const task = await loadTask(call, taskId);
    await makeWait(call, task, idea, { gates: "build", clearsAt: "done" });
    const { step } = task.facts;
    violations.push(
      ...orderViolations([{ taskId, step, upstreamId: idea.id, upstreamStep: "ideas", cleared: false }]),
    );
  }
  await passViolations(call, violations, { overridePipelineOrder });
}
