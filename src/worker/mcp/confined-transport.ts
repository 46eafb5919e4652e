import { finished } from "node:stream/promises";
import { ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import { openClip } from "../../protocol/clip.ts";
import { openMaskingStream } from "../masking.ts";
import type { ConfinedProcess } from "../sandbox/confinement.ts";

const LAST_WORDS_CHARS = 1000;
/** How long a server has to save its state and exit by itself, once its input has ended. */
const EXIT_MS = 1000;

export interface ConfinedTransport extends Transport {
  /** The end of what the server wrote to stderr, masked. It is whole once the transport has closed. */
  lastWords(): string;
}

/** The SDK's own stdio transport would start the server itself, outside the sandbox. */
export function confinedTransport(child: ConfinedProcess, secrets: readonly string[]): ConfinedTransport {
  const incoming = new ReadBuffer();
  const stderr = openClip(0, LAST_WORDS_CHARS);
  const masking = openMaskingStream(secrets);
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => stderr.add(masking.push(chunk)));
  const drained = [child.stdout, child.stderr].map((stream) =>
    finished(stream, { writable: false }).catch(() => {}),
  );
  const gone = Promise.all([child.exited, ...drained]).then(() => stderr.add(masking.flush()));
  let hasSpoken = false;

  function receive(chunk: Buffer): void {
    try {
      incoming.append(chunk);
    } catch {
      stderr.add("\nIt sent a message that is too large.");
      child.kill();
    }
    for (;;) {
      try {
        const message = incoming.readMessage();
        if (message === null) return;
        hasSpoken = true;
        transport.onmessage?.(message);
      } catch {
        // Many servers log to stdout too.
      }
    }
  }

  const transport: ConfinedTransport = {
    async start() {
      child.stdout.on("data", receive);
      void gone.then(() => transport.onclose?.());
    },
    send: async (message) => void child.stdin.write(serializeMessage(message)),
    async close() {
      child.stdin.end();
      child.stdout.resume();
      const late = setTimeout(child.kill, hasSpoken ? EXIT_MS : 0);
      await gone;
      clearTimeout(late);
    },
    lastWords: () => stderr.text().trim(),
  };
  return transport;
}
