import { randomUUID } from "node:crypto";
import { messageOf } from "../../../protocol/errors.ts";
import type { ConfinedProcess } from "../../sandbox/confinement.ts";
import { openChannel } from "../channel.ts";
import type { Exchange, Listener, Turn } from "../runner.ts";
import type { Allowance } from "../usage.ts";
import { endOf } from "./ending.ts";
import { eventAtEnd, eventAtStart, type Item } from "./items.ts";
import { Notification, type Params, Reply, Request } from "./messages.ts";
import { allowanceOf, contextPercentOf, openMeter } from "./meter.ts";
import { openThread, type Rpc } from "./opening.ts";
import { replyTo } from "./requests.ts";

const TURN_STARTED = "turn started";

export function talk(turn: Turn, child: ConfinedProcess, listener: Listener): Exchange {
  const channel = openChannel(child, listener, {
    receive,
    exited: (lastWords) => ({ how: "failed", message: `Codex exited before it finished: ${lastWords}` }),
  });
  const meter = openMeter();
  const begun = new Map<string, Item>();
  let threadId: string | undefined;
  let turnId: string | undefined;
  let allowance: Allowance | undefined;
  let reply = "";

  const rpc: Rpc = {
    async call(method, params) {
      const id = randomUUID();
      channel.send({ id, method, params });
      return Reply.safeParse(await channel.expect(id)).data ?? {};
    },
    notify: (method) => channel.send({ method }),
  };

  async function open(): Promise<void> {
    const opened = await openThread(rpc, turn);
    if (typeof opened !== "string") return channel.finish(opened);
    threadId = opened;
    const input = [{ type: "text", text: turn.spec.prompt }];
    const { error } = await rpc.call("turn/start", { threadId, input, effort: turn.agent.effort });
    if (error) channel.finish({ how: "failed", message: `Codex refused the turn: ${error.message}` });
  }

  async function receive(json: unknown): Promise<void> {
    const request = Request.safeParse(json).data;
    if (request) {
      // Not awaited: other tools go on while a person decides.
      const item = begun.get(request.params.itemId ?? "");
      void replyTo(request, item, turn, listener).then((answer) =>
        channel.send({ id: request.id, ...answer }),
      );
      return;
    }
    const answered = Reply.safeParse(json).data;
    if (answered) return channel.answer(String(answered.id), answered);
    const notification = Notification.safeParse(json).data;
    if (notification) await hear(notification);
  }

  async function hear({ method, params }: Notification): Promise<void> {
    switch (method) {
      case "turn/started":
        if (params.threadId !== threadId) return;
        turnId = params.turn.id;
        return channel.answer(TURN_STARTED, true);
      case "item/started": {
        begun.set(params.item.id, params.item);
        const event = eventAtStart(params.item);
        return event ? listener.event(event) : undefined;
      }
      case "item/completed":
        return completeItem(params);
      case "thread/tokenUsage/updated": {
        const usage = meter.count(params, turnId !== undefined);
        const contextPercent = params.threadId === threadId ? contextPercentOf(params) : undefined;
        return usage ? listener.progress({ usage, contextPercent }) : undefined;
      }
      case "account/rateLimits/updated": {
        const told = allowanceOf(params);
        allowance = told ?? allowance;
        // A limit with a name is one model's own, and says nothing of the account's.
        return told && !params.rateLimits.limitName ? listener.progress({ allowance: told }) : undefined;
      }
      case "error":
        return listener.event({ type: "notice", text: params.error.message });
      case "turn/completed":
        return params.threadId === threadId ? conclude(params) : undefined;
    }
  }

  async function completeItem({ item, threadId: speaker }: Params<"item/completed">): Promise<void> {
    begun.delete(item.id);
    if (speaker === threadId && item.type === "agentMessage") reply = item.text;
    if (speaker === threadId && item.type === "userMessage") {
      // A thread is saved, and so can be resumed, only from its first message on.
      if (item.clientId) channel.answer(item.clientId, true);
      else listener.progress({ runnerSession: threadId });
    }
    const event = eventAtEnd(item);
    if (event) await listener.event(event);
  }

  function conclude({ turn: { status, error } }: Params<"turn/completed">): void {
    if (status === "completed") channel.finish({ how: "completed", reply });
    else
      channel.finish(
        endOf(error ?? { message: `Codex's turn was ${status}.`, codexErrorInfo: null }, allowance),
      );
  }

  const started = channel.expect(TURN_STARTED);
  open().catch((error) => channel.finish({ how: "failed", message: messageOf(error) }));
  return {
    end: channel.end,
    async steer(text) {
      await started;
      const clientUserMessageId = randomUUID();
      const arrived = channel.expect(clientUserMessageId);
      const input = [{ type: "text", text }];
      await rpc.call("turn/steer", { threadId, expectedTurnId: turnId, clientUserMessageId, input });
      return (await arrived) === true;
    },
    interrupt() {
      if (turnId) void rpc.call("turn/interrupt", { threadId, turnId });
      else channel.finish({ how: "stopped" });
    },
  };
}
