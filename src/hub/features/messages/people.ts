import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import type { Call } from "../../gate/call.ts";
import { Id, Message, Name } from "../../gate/fields.ts";
import { action, read } from "../../gate/operation.ts";
import { PageInput, PageOf, pageOf } from "../../gate/paging.ts";
import { agentName, loadRoster, requireWorking, takesWork } from "../agents/index.ts";
import { loadTask } from "../board/index.ts";
import {
  findConversation,
  MessageRecord,
  messageOf,
  messagesQuery,
  updateMessage,
} from "../conversations/index.ts";
import { chooseProject } from "../projects/index.ts";
import { findLatestRun } from "../runs/index.ts";
import { deliver, OWN, post } from "./post.ts";

const MessageResult = z.object({ message: MessageRecord });

export const sendChat = action({
  name: "sendChat",
  description: "Say something to any agent. Its reply comes to readConversation.",
  input: {
    agent: Name,
    text: Message,
    taskId: Id.optional().describe("To talk about this task, rather than in the agent's own conversation."),
    projectId: Id.optional().describe(
      "Whose code it sees. By default the only one, or the last that was talked about.",
    ),
  },
  output: MessageResult,
  async run(call, { agent, text, taskId, projectId }) {
    const to = await requireWorking(call, agent);
    const task = taskId === undefined ? undefined : await loadTask(call, taskId);
    const project = (await chooseProject(call, projectId))?.id ?? (await lastProjectOf(call, to.id));
    return {
      message: await post(call, {
        to,
        task,
        projectId: project,
        type: "message",
        subject: "",
        text,
        depth: 0,
      }),
    };
  },
});

async function lastProjectOf(call: Call, agentId: string): Promise<string | null> {
  const conversation = await findConversation(call, OWN, agentId);
  return (
    (conversation && (await findLatestRun(call, { conversationId: conversation.id }))?.projectId) ?? null
  );
}

export const listChats = read({
  name: "listChats",
  description: "The agents that can be talked to, each with its own conversation if that has begun.",
  input: {},
  output: z.object({
    chats: z.array(
      z.object({
        agentId: z.string(),
        agent: z.string(),
        conversationId: z.string().nullable(),
        lastAt: z.number().nullable(),
      }),
    ),
  }),
  async run(call) {
    const chats = [];
    for (const { id: agentId, name: agent } of (await loadRoster(call)).filter(takesWork)) {
      const conversationId = (await findConversation(call, OWN, agentId))?.id ?? null;
      const latest = messagesQuery(call, { conversationId: conversationId ?? [] })
        .orderBy("seq", "desc")
        .limit(1);
      chats.push({ agentId, agent, conversationId, lastAt: (await latest.executeTakeFirst())?.at ?? null });
    }
    return { chats };
  },
});

export const scanMessages = read({
  name: "scanMessages",
  description:
    "What has been sent to agents. A message whose runId is another's wokeRunId was sent in answer to that one.",
  input: { taskId: Id.optional(), state: MessageRecord.shape.state.optional(), ...PageInput },
  output: PageOf(MessageRecord.extend({ to: z.string().nullable() })),
  async run(call, args) {
    const roster = await loadRoster(call);
    const query = messagesQuery(call, { taskId: args.taskId, state: args.state }).where(
      "toAgentId",
      "is not",
      null,
    );
    return pageOf(call, { tool: "scanMessages", args }, query, (row) => ({
      ...messageOf(row),
      to: agentName(roster, row.toAgentId),
    }));
  },
});

export const releaseMessage = action({
  name: "releaseMessage",
  description:
    "Deliver a message that the hop budget holds. It is then your doing, so the count of hops starts again.",
  input: { messageId: Id },
  output: MessageResult,
  async run(call, { messageId }) {
    const held = await loadHeld(call, messageId);
    await requireWorking(call, String(held.toAgentId));
    const message = await deliver(call, held, 0);
    await call.emit(null, { type: "hold.lifted", holdId: messageId });
    return { message };
  },
});

export const dropMessage = action({
  name: "dropMessage",
  description: "Leave a message that the hop budget holds undelivered for good.",
  input: { messageId: Id },
  output: MessageResult,
  destructive: true,
  async run(call, { messageId }) {
    await loadHeld(call, messageId);
    await call.emit(null, { type: "hold.lifted", holdId: messageId });
    return { message: await updateMessage(call, messageId, { state: "dropped" }) };
  },
});

async function loadHeld(call: Call, id: string): Promise<MessageRecord> {
  const row = await messagesQuery(call, { id, state: "held" }).executeTakeFirst();
  if (!row) throw new Refusal("not_found", `There is no held message ${id}. scanMessages lists them.`);
  return messageOf(row);
}
