import type { Readable } from "node:stream";
import { openClip } from "../../protocol/clip.ts";
import { parseJson } from "../../protocol/http.ts";
import type { TurnEnd } from "../../protocol/outcome.ts";
import { jsonLine } from "../../protocol/text.ts";
import type { ConfinedProcess } from "../sandbox/confinement.ts";
import type { Listener } from "./runner.ts";

/** Room for a tool result that holds an image. */
const MAX_LINE_CHARS = 16 * 1024 * 1024;
const LAST_WORDS_CHARS = 2000;

/** A turn's line to a CLI that speaks JSON, one message a line. */
export interface Channel {
  send(message: object): void;
  /** Waits until `answer` is called with this id. Undefined if the turn ends first. */
  expect(id: string): Promise<unknown>;
  answer(id: string, value: unknown): void;
  isExpecting(id: string): boolean;
  /** The first call counts. What the CLI says after it is dropped. */
  finish(end: TurnEnd): void;
  end: Promise<TurnEnd>;
}

export interface Receiver {
  /** The next line is read only when this has settled. */
  receive(message: unknown): Promise<void>;
  /** How the turn ended, if the CLI exits without having said. */
  exited(lastWords: string): TurnEnd;
}

export function openChannel(
  child: ConfinedProcess,
  listener: Pick<Listener, "heard" | "event">,
  receiver: Receiver,
): Channel {
  const expected = new Map<string, (value: unknown) => void>();
  const stderr = openClip(0, LAST_WORDS_CHARS);
  let isFinished = false;
  let settle: (end: TurnEnd) => void;
  const end = new Promise<TurnEnd>((resolve) => {
    settle = resolve;
  });

  function finish(how: TurnEnd): void {
    isFinished = true;
    settle(how);
    for (const resolve of expected.values()) resolve(undefined);
    expected.clear();
  }

  function send(message: object): void {
    if (!isFinished) child.stdin.write(jsonLine(message));
  }

  async function readOutput(): Promise<void> {
    for await (const line of linesOf(child.stdout)) {
      if (isFinished) continue;
      listener.heard();
      const message = parseJson(line);
      await (message === undefined
        ? listener.event({ type: "output", text: line })
        : receiver.receive(message));
    }
  }

  async function readErrors(): Promise<void> {
    for await (const chunk of child.stderr.setEncoding("utf8")) stderr.add(String(chunk));
  }

  Promise.all([child.exited, readOutput(), readErrors()]).then(
    ([{ code }]) => finish(receiver.exited(stderr.text().trim() || `exit code ${code ?? "unknown"}`)),
    (error) => finish(receiver.exited(String(error))),
  );

  return {
    send,
    expect: (id) => new Promise((resolve) => (isFinished ? resolve(undefined) : expected.set(id, resolve))),
    answer(id, value) {
      expected.get(id)?.(value);
      expected.delete(id);
    },
    isExpecting: (id) => expected.has(id),
    finish,
    end,
  };
}

/** A stream's lines, with their line ends. One that outgrows the limit comes in pieces. */
async function* linesOf(stream: Readable): AsyncGenerator<string> {
  let rest = "";
  for await (const data of stream.setEncoding("utf8")) {
    const chunk = String(data);
    let from = 0;
    for (let end = chunk.indexOf("\n"); end !== -1; end = chunk.indexOf("\n", from)) {
      yield rest + chunk.slice(from, end + 1);
      rest = "";
      from = end + 1;
    }
    rest += chunk.slice(from);
    if (rest.length >= MAX_LINE_CHARS) {
      yield rest;
      rest = "";
    }
  }
  if (rest) yield rest;
}
