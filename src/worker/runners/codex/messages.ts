import { z } from "zod";
import { Item } from "./items.ts";

const Id = z.union([z.string(), z.number()]);

/** Something that the app server asks, and waits on. */
export const Request = z.object({
  id: Id,
  method: z.string(),
  params: z
    .object({ itemId: z.string().optional(), command: z.string().nullish(), cwd: z.string().nullish() })
    .catch({}),
});
export type Request = z.infer<typeof Request>;

export const Reply = z.object({
  id: Id,
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});

const Counts = z.object({ inputTokens: z.int(), cachedInputTokens: z.int(), outputTokens: z.int() });
const Window = z.object({ usedPercent: z.number(), resetsAt: z.number().nullish() }).nullish();

const TurnError = z.object({
  message: z.string(),
  /** A word, or an object whose one key is that word. */
  codexErrorInfo: z
    .union([z.string(), z.record(z.string(), z.object({ httpStatusCode: z.number().nullish() }))])
    .nullable()
    .catch(null),
});
export type TurnError = z.infer<typeof TurnError>;

const notification = <Method extends string, Shape extends z.ZodRawShape>(method: Method, shape: Shape) =>
  z.object({ method: z.literal(method), params: z.object(shape) });

const threadId = z.string();

export const Notification = z.discriminatedUnion("method", [
  notification("turn/started", { threadId, turn: z.object({ id: z.string() }) }),
  notification("turn/completed", {
    threadId,
    turn: z.object({ status: z.string(), error: TurnError.nullish() }),
  }),
  notification("item/started", { threadId, item: Item }),
  notification("item/completed", { threadId, item: Item }),
  notification("thread/tokenUsage/updated", {
    threadId,
    tokenUsage: z.object({ total: Counts, last: Counts, modelContextWindow: z.number().nullish() }),
  }),
  notification("account/rateLimits/updated", {
    rateLimits: z.object({ limitName: z.string().nullish(), primary: Window, secondary: Window }),
  }),
  notification("error", { error: TurnError, willRetry: z.boolean() }),
]);
export type Notification = z.infer<typeof Notification>;
export type Params<Method> = Extract<Notification, { method: Method }>["params"];
