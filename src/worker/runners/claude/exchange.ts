import { randomUUID } from "node:crypto";
import type { ConfinedProcess } from "../../sandbox/confinement.ts";
import { openChannel } from "../channel.ts";
import { type Exchange, type Listener, type Turn, withoutTools } from "../runner.ts";
import { fromSeconds } from "../usage.ts";
import { CLAUDE_CODE } from "./cli.ts";
import { endAfterExit, endOf, type Signs } from "./ending.ts";
import { eventsOf, Message, type Result } from "./messages.ts";
import { allowanceOf, openMeter } from "./meter.ts";
import { type Control, connectTools, earlierUsage } from "./opening.ts";

/** A longer wait for a rate limit is the hub's to keep, once for all agents on the account. */
const MAX_RETRY_WAIT_MS = 10_000;

export function talk(turn: Turn, session: string, child: ConfinedProcess, listener: Listener): Exchange {
  const channel = openChannel(child, listener, { receive, exited: endAfterExit });
  const meter = openMeter();
  const signs: Signs = { error: null, resetAt: null };
  const said: string[] = [];
  /** The reply that is streaming now, for the agent (null) and for each of its subagents. */
  const streaming = new Map<string | null, string>();
  let isInterrupted = false;

  const control: Control = (request) => {
    const id = randomUUID();
    channel.send({ type: "control_request", request_id: id, request });
    return channel.expect(id);
  };

  /** Claude Code echoes a message when the model gets it. */
  async function say(content: string): Promise<boolean> {
    const uuid = randomUUID();
    said.push(uuid);
    // Unless it is marked as composed, an `@path` in a task's text has that file read in, with nobody asked.
    channel.send({ type: "user", uuid, client_composed: true, message: { role: "user", content } });
    return (await channel.expect(uuid)) === true;
  }

  async function open(): Promise<void> {
    const trouble = await connectTools(control, turn);
    if (trouble) return channel.finish(withoutTools(CLAUDE_CODE, trouble));
    const earlier = await earlierUsage(control, turn);
    if (earlier) meter.startFrom(earlier);
    void say(turn.spec.prompt).then((arrived) => arrived && listener.progress({ runnerSession: session }));
  }

  async function receive(json: unknown): Promise<void> {
    const message = Message.safeParse(json).data;
    switch (message?.type) {
      case "assistant": {
        const { id, content, usage } = message.message;
        signs.error = message.error;
        if (usage) listener.progress({ usage: meter.count(id, usage) });
        for (const event of content.flatMap(eventsOf)) {
          await listener.event(message.error ? { type: "notice", text: event.text } : event);
        }
        return;
      }
      case "user":
        if (message.isReplay) return channel.answer(message.uuid ?? "", true);
        for (const event of message.message.content.flatMap(eventsOf)) {
          if (event.type === "tool_result") await listener.event(event);
        }
        return;
      case "stream_event": {
        const { event, parent_tool_use_id: speaker } = message;
        if (event.message) streaming.set(speaker, event.message.id);
        const replyId = streaming.get(speaker);
        if (replyId && event.usage) listener.progress({ usage: meter.count(replyId, event.usage) });
        return;
      }
      case "rate_limit_event": {
        const limit = message.rate_limit_info;
        const allowance = allowanceOf(limit);
        signs.resetAt = limit.status === "rejected" ? fromSeconds(limit.resetsAt) : null;
        if (allowance) listener.progress({ allowance });
        return;
      }
      case "system":
        return retrying(message.error_status, message.retry_delay_ms);
      case "control_request": {
        const outcome =
          message.request.subtype === "hook_callback"
            ? { subtype: "success", response: {} }
            : { subtype: "error", error: "Nobody is here to answer." };
        return channel.send({
          type: "control_response",
          response: { ...outcome, request_id: message.request_id },
        });
      }
      case "control_response":
        return channel.answer(message.response.request_id, message.response.response);
      case "result":
        return conclude(message);
    }
  }

  async function retrying(status: number | null, waitMs: number): Promise<void> {
    const text = `The provider ${status ? `answered ${status}` : "did not answer"}.`;
    if (status === 429 && waitMs > MAX_RETRY_WAIT_MS) {
      return channel.finish({ how: "limited", message: text, resetAt: Math.round(Date.now() + waitMs) });
    }
    await listener.event({ type: "notice", text: `${text} Claude Code is trying again.` });
  }

  function conclude(result: Result): void {
    for (const uuid of result.user_message_uuids) channel.answer(uuid, true);
    const contextPercent = meter.contextPercent(streaming.get(null), result.modelUsage);
    listener.progress({ usage: meter.settle(result.modelUsage), contextPercent });
    const end = endOf(result, signs);
    // Steering that came during the last reply gets a reply, and a result, of its own.
    const goesOn = end.how === "completed" && !isInterrupted && said.slice(1).some(channel.isExpecting);
    if (!goesOn) channel.finish(end);
  }

  const opened = open();
  return {
    end: channel.end,
    steer: (text) => opened.then(() => say(text)),
    interrupt() {
      isInterrupted = true;
      if (said.length === 0) channel.finish({ how: "stopped" });
      else void control({ subtype: "interrupt" });
    },
  };
}
