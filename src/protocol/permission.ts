import { z } from "zod";

// Apart from the schemas, so that the console need not load their library.
export * from "./modes.ts";

export const Permission = z.object({
  behavior: z.enum(["allow", "deny"]),
  message: z.string().optional().describe("Why not, for the agent."),
});
export type Permission = z.infer<typeof Permission>;

export const ALLOWED: Permission = { behavior: "allow" };

export const denied = (message: string): Permission => ({ behavior: "deny", message });

/** A call of any runner's tool. */
export interface ToolUse {
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** What a write would change, as a unified diff. */
  diff?: string;
}
