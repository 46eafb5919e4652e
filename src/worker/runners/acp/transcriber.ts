import type { ContentChunk, SessionUpdate } from "@agentclientprotocol/sdk/unstable";
import { openClip } from "../../../protocol/clip.ts";
import type { TranscriptEvent } from "../../../protocol/transcript.ts";
import { renderTodos } from "../../../protocol/workbench.ts";
import type { Listener } from "../runner.ts";
import { type Call, inputOf, nameIn, resultOf, toolUseOf } from "./calls.ts";

/** Words come a few at a time, and are gathered so that a secret among them is whole when it is masked. */
const MAX_GATHERED_CHARS = 64 * 1024;

export interface OpenCall extends Call {
  /** The name under which it is in the transcript. */
  shownAs?: string;
  wasAsked?: true;
}

/** Turns an agent's updates into the events of a transcript. */
export interface Transcriber {
  /** Returns the call that the update completes, if it does. */
  take(update: SessionUpdate): OpenCall | undefined;
  /** Notes that permission is asked for a call, and returns all that is known of it. */
  asked(call: Call): OpenCall;
  notice(text: string): void;
  /** The agent's last message. */
  reply(): string;
  /** Passes on the words gathered so far. */
  flush(): void;
  /** Settles when the listener has taken every event. */
  passedOn(): Promise<void>;
}

export function openTranscriber(listener: Listener): Transcriber {
  const calls = new Map<string, OpenCall>();
  let passedOn = Promise.resolve();
  let words: { type: "text" | "thinking"; text: string; messageId: ContentChunk["messageId"] } | undefined;
  let reply = openClip(0, MAX_GATHERED_CHARS);

  function send(event: TranscriptEvent): void {
    passedOn = passedOn.then(() => listener.event(event));
  }

  function flush(): void {
    if (words?.text.trim()) send({ type: words.type, text: words.text });
    words = undefined;
  }

  function emit(event: TranscriptEvent): void {
    flush();
    send(event);
  }

  function gather(type: "text" | "thinking", { content, messageId }: ContentChunk): void {
    if (words?.type !== type || words.messageId !== messageId) {
      flush();
      if (type === "text") reply = openClip(0, MAX_GATHERED_CHARS);
    }
    const text = content.type === "text" ? content.text : `[${content.type}]`;
    if (type === "text") reply.add(text);
    words ??= { type, text: "", messageId };
    words.text += text;
    if (words.text.length < MAX_GATHERED_CHARS) return;
    const cut = words.text.lastIndexOf("\n") + 1 || words.text.length;
    send({ type, text: words.text.slice(0, cut) });
    words.text = words.text.slice(cut);
  }

  /** An agent may announce a call before it knows the input, so the event waits for that or for its start. */
  function follow(update: OpenCall): OpenCall {
    const news = Object.entries({ ...update, name: nameIn(update) }).filter(
      ([, value]) => value !== null && value !== undefined,
    );
    const call: OpenCall = { toolCallId: update.toolCallId, ...calls.get(update.toolCallId) };
    calls.set(call.toolCallId, Object.assign(call, Object.fromEntries(news)));
    const isKnown =
      call.wasAsked || (call.status ?? "pending") !== "pending" || Object.keys(inputOf(call)).length > 0;
    if (isKnown && call.shownAs === undefined) {
      const { id, name, input } = toolUseOf(call);
      call.shownAs = name;
      emit({ type: "tool_call", id, name, text: JSON.stringify(input) });
    }
    return call;
  }

  function take(update: SessionUpdate): OpenCall | undefined {
    if (update.sessionUpdate === "agent_message_chunk") gather("text", update);
    if (update.sessionUpdate === "agent_thought_chunk") gather("thinking", update);
    if (update.sessionUpdate === "plan") emit({ type: "todos", text: renderTodos(update.entries) });
    if (update.sessionUpdate !== "tool_call" && update.sessionUpdate !== "tool_call_update") return undefined;
    // A late word on a call that has ended would open it again.
    if (update.sessionUpdate === "tool_call_update" && !calls.has(update.toolCallId)) return undefined;
    const call = follow(update);
    if (call.status !== "completed" && call.status !== "failed") return undefined;
    calls.delete(call.toolCallId);
    emit({
      type: "tool_result",
      id: call.toolCallId,
      isError: call.status === "failed",
      text: resultOf(call),
    });
    return call.status === "completed" ? call : undefined;
  }

  return {
    take,
    asked: (call) => follow({ ...call, wasAsked: true }),
    notice: (text) => emit({ type: "notice", text }),
    reply: () => reply.text().trim(),
    flush,
    passedOn: () => passedOn,
  };
}
