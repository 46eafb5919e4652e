import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { modelMessageSchema } from "ai";
import { z } from "zod";
import { writePrivately } from "../protocol/data-folder.ts";
import { parseJson } from "../protocol/http.ts";
import { Todo } from "../protocol/workbench.ts";

/** A conversation with the built-in agent, as far as its model still knows it. */
export const Session = z.object({
  id: z.string(),
  /** The first prompt and the latest, which outlast a compaction word for word. */
  prompts: z.array(z.string()),
  messages: z.array(modelMessageSchema),
  /** A digest of the system prompt and the tools that the messages were last sent with. */
  preamble: z.string().optional(),
  /** What the provider counted for the first so many messages, with the system prompt and the tools. */
  counted: z.object({ messages: z.number(), tokens: z.number() }).nullable(),
  todos: z.array(Todo),
});
export type Session = z.infer<typeof Session>;

export const newSession = (): Session => ({
  id: randomUUID(),
  prompts: [],
  messages: [],
  counted: null,
  todos: [],
});

/** Undefined if there is none, or if it is damaged. */
export function loadSession<Kept extends Session>(file: string, schema: z.ZodType<Kept>): Kept | undefined {
  return existsSync(file) ? schema.safeParse(parseJson(readFileSync(file, "utf8"))).data : undefined;
}

export function saveSession(file: string, session: Session): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writePrivately(file, JSON.stringify(session));
}
