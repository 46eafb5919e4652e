import { z } from "zod";
import { ASSIGNMENT_KINDS, AssignmentSpec, Commit } from "./assignment.ts";
import { ServerTool } from "./direct.ts";
import { McpServer } from "./mcp-servers.ts";
import { CheckResult, Outcome, Usage } from "./outcome.ts";
import { TranscriptEvent } from "./transcript.ts";
import { RUNNERS } from "./vocabulary.ts";
import { Bundle, DEFAULT_NAMESPACE, Place } from "./workers.ts";

export const SandboxState = z.strictObject({
  kind: z.enum(["bubblewrap", "seatbelt", "none"]),
  /** With no sandbox: why not, what is unprotected, and how to mend it. */
  problem: z.string().nullable(),
});
export type SandboxState = z.infer<typeof SandboxState>;

const lease = { workspaceId: z.string(), leaseId: z.string() };
export type Lease = { workspaceId: string; leaseId: string };

const LeaseIds = z.array(z.string());
const Nothing = z.strictObject({});

/** The forge cannot be used for now. `retryAt` is when it has said to come back. */
const Trouble = z.strictObject({ trouble: z.string(), retryAt: z.number().optional() });
export type Trouble = z.infer<typeof Trouble>;

const PullRequestState = z.union([
  z.strictObject({ state: z.literal("merged"), commit: Commit }),
  // `why` is the reason that it was not merged when that was asked for.
  z.strictObject({ state: z.enum(["open", "closed"]), why: z.string().optional() }),
  Trouble,
]);
export type PullRequestState = z.infer<typeof PullRequestState>;

/** All that a worker can ask of a hub. A call under a lost lease is refused with `not_allowed`. */
export const WORKER_OPERATIONS = {
  /** First call of a worker process. Whatever it held in an earlier life is given up at once. */
  registerWorker: {
    input: {
      name: z.string(),
      sandbox: SandboxState,
      /** The runners for which this machine has an API key. The others are taken to be on a subscription. */
      keyedRunners: z.array(z.string()).default([]),
      runners: z.array(z.enum(RUNNERS)).default([...RUNNERS]),
      namespaces: z.array(z.string().min(1).max(100)).min(1).max(100).default([DEFAULT_NAMESPACE]),
      /** How many turns it runs at once. Null leaves that to the workspaces' caps. */
      capacity: z.int().min(1).nullable().default(null),
      /** It runs in a hub's process. */
      inHub: z.boolean().default(true),
    },
    output: z.strictObject({ leaseMs: z.number() }),
  },

  /** Returns as soon as there is something to do, or empty after `waitSeconds`. */
  watchAssignments: {
    input: {
      /** The kinds that the worker has room for. */
      kinds: z.array(z.enum(ASSIGNMENT_KINDS)),
      /** Leases whose work the worker is not yet stopping. */
      running: LeaseIds,
      /** Those of them that could take steering now. */
      steerable: LeaseIds,
      waitSeconds: z.number().min(0).optional(),
      /** It takes no more work, so none is to be left for it. */
      leaving: z.boolean().default(false),
    },
    output: z.strictObject({
      offers: z.array(
        z.strictObject({ workspaceId: z.string(), assignmentId: z.string(), kind: z.enum(ASSIGNMENT_KINDS) }),
      ),
      /** End these and report. A lease that was lost is listed too. */
      stop: LeaseIds,
      /** Call `takeSteering` for these. */
      steer: LeaseIds,
      /** The hub had taken it for gone, and others may have its work. If it is `unknown`, it must register again. */
      was: z.enum(["gone", "unknown"]).optional(),
    }),
  },

  /** Refused with `not_found` if the offer has gone. */
  claimAssignment: {
    input: { workspaceId: z.string(), assignmentId: z.string() },
    output: z.strictObject({
      leaseId: z.string(),
      spec: AssignmentSpec,
      /** How often its checkout or copy has changed workers. */
      moves: z.int().optional(),
      /** No worker has had them yet. */
      isNew: z.boolean().optional(),
      /** The last commit that any worker pushed to the task's branch on the forge. */
      pushed: Commit.optional(),
    }),
  },

  /** Due well within `leaseMs`. `waiting` are turns that wait for a person, whose stall clock stands still. */
  renewLeases: {
    input: { leaseIds: LeaseIds },
    output: z.strictObject({ lost: LeaseIds, waiting: LeaseIds }),
  },

  /** Batches are numbered from 0, so that sending one again changes nothing. */
  appendTranscript: {
    input: { ...lease, batch: z.int().min(0), events: z.array(TranscriptEvent) },
    output: Nothing,
  },

  reportProgress: {
    input: {
      ...lease,
      runnerSession: z.string().optional(),
      usage: Usage.optional(),
      /** How full the model's context is. */
      contextPercent: z.number().min(0).optional(),
      /** What the agent's files were when the turn began. */
      commit: Commit.optional(),
      /** How much of its provider's allowance the account has used. */
      allowance: z.strictObject({ usedPercent: z.number(), resetAt: z.number().nullable() }).optional(),
    },
    output: Nothing,
  },

  /** In the modes that ask: a tool use has begun or ended. Only a pending one can be asked about. */
  reportToolUse: {
    input: { ...lease, id: z.string(), name: z.string(), pending: z.boolean() },
    output: Nothing,
  },

  /** What an MCP server listed when it was started as `server` says. The hub starts none, and so remembers this. */
  reportServerTools: {
    input: {
      ...lease,
      projectId: z.string(),
      name: z.string().max(100),
      server: McpServer,
      tools: z.array(ServerTool),
    },
    output: Nothing,
  },

  takeSteering: {
    input: lease,
    output: z.strictObject({ steering: z.array(z.strictObject({ id: z.string(), text: z.string() })) }),
  },

  /** The checks that this tree has passed before, which need not run again. */
  getPassedChecks: {
    input: { ...lease, tree: Commit },
    output: z.strictObject({ checks: z.array(CheckResult) }),
  },

  /** The last word before the target is touched. The hub stores the candidate, and may say no. */
  proposeLanding: {
    input: { ...lease, base: Commit, candidate: Commit, tree: Commit, checks: z.array(CheckResult) },
    output: z.strictObject({ land: z.boolean() }),
  },

  /** For the project of the assignment. An App's token lasts at least half an hour. */
  getForgeToken: { input: lease, output: z.union([z.strictObject({ token: z.string() }), Trouble]) },

  /** What the forge says now of the pull request of the assignment's task. */
  getPullRequestState: { input: lease, output: PullRequestState },

  /** After a yes to `proposeLanding`: has the forge merge it, provided that its branch is still at `head`. */
  mergePullRequest: { input: { ...lease, head: Commit }, output: PullRequestState },

  saveBundlePart: {
    input: { ...lease, bundle: Bundle, part: z.int().min(0), base64: z.string() },
    output: Nothing,
  },

  /** A task that began from its parent's work, and has no bundle yet, is given its parent's. */
  getBundle: {
    input: { ...lease, taskId: z.string() },
    output: z.strictObject({ bundle: Bundle.extend({ taskId: z.string() }).nullable() }),
  },

  getBundlePart: {
    input: { ...lease, taskId: z.string(), bundleId: z.string(), part: z.int().min(0) },
    output: z.strictObject({ base64: z.string() }),
  },

  findStrays: {
    input: { places: z.array(Place).max(1000) },
    output: z.strictObject({ strays: z.array(Place) }),
  },

  finishAssignment: { input: { ...lease, outcome: Outcome }, output: Nothing },
} as const;

type Operations = typeof WORKER_OPERATIONS;
export type WorkerOperation = keyof Operations;
export type WorkerInput<Name extends WorkerOperation> = z.input<z.ZodObject<Operations[Name]["input"]>>;
export type WorkerOutput<Name extends WorkerOperation> = z.output<Operations[Name]["output"]>;

/**
 * A worker's line to its hub, in one process or over HTTP. It gives each call a request id and
 * retries through passing trouble; a refusal rejects with `Refusal`.
 */
export interface HubLink {
  /** Where agents reach the hub. */
  readonly url: string;
  call<Name extends WorkerOperation>(
    name: Name,
    input: WorkerInput<Name>,
    options?: { signal?: AbortSignal },
  ): Promise<WorkerOutput<Name>>;
}
