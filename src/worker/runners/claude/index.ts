import { randomUUID } from "node:crypto";
import { editsFreely } from "../../../protocol/permission.ts";
import type { PermissionMode } from "../../../protocol/vocabulary.ts";
import { pickVariables } from "../../sandbox/environment.ts";
import type { Runner, Turn } from "../runner.ts";
import { mcpAddressesOf } from "../runner.ts";
import { CLAUDE_CODE, OWN_SETTINGS_ONLY } from "./cli.ts";
import { talk } from "./exchange.ts";
import { furnish } from "./home.ts";

/** By name, since most other `CLAUDE_CODE_` variables describe the session that Reeve was started from. */
const PROVIDER = new RegExp(
  `^(${[
    "ANTHROPIC_\\w+",
    "CLAUDE_CODE_(OAUTH_TOKEN|USE_\\w+|SKIP_\\w+_AUTH|DISABLE_\\w+|MAX_\\w+|CLIENT_\\w+|SUBAGENT_MODEL)",
    "DISABLE_(TELEMETRY|ERROR_REPORTING|PROMPT_CACHING)",
    "API_TIMEOUT_MS|MAX_THINKING_TOKENS|AWS_BEARER_TOKEN_BEDROCK|AWS_REGION|CLOUD_ML_REGION",
  ].join("|")})$`,
);

/** They wait for a person at a keyboard, leave the checkout, or plan on a process that outlives the turn. */
const UNUSABLE_TOOLS = [
  "AskUserQuestion,EnterPlanMode,ExitPlanMode",
  "EnterWorktree,ExitWorktree",
  "CronCreate,CronDelete,CronList,ScheduleWakeup,RemoteTrigger,Monitor,Workflow",
].join();

const TURN_ENV = {
  // Ten retries take three minutes, and the hub retries a turn itself.
  CLAUDE_CODE_MAX_RETRIES: "3",
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
  // Otherwise most refusals to start are only words on stderr.
  CLAUDE_CODE_STARTUP_FAILURE_RESULTS: "1",
  // With `--add-dir`, this loads the branch's CLAUDE.md although its settings are ignored.
  CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1",
};

export const claude: Runner = {
  cli: CLAUDE_CODE,
  providerEnv: (_agent, hostEnv) => pickVariables(hostEnv, PROVIDER),
  furnish,
  launch(turn, program) {
    const session = turn.spec.runnerSession ?? randomUUID();
    return {
      command: [...program, ...argumentsFor(turn, session)],
      env: TURN_ENV,
      talk: (child, listener) => talk(turn, session, child, listener),
    };
  },
};

function argumentsFor(turn: Turn, session: string): string[] {
  const { spec, agent, confinement } = turn;
  const allowed = mcpAddressesOf(turn).map(({ name }) => `mcp__${name}`);
  return [
    ...["--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
    ...["--replay-user-messages", "--include-partial-messages"],
    ...OWN_SETTINGS_ONLY,
    ...["--add-dir", confinement.cwd],
    ...["--allowedTools", allowed.join(), "--disallowedTools", UNUSABLE_TOOLS],
    ...permissionArguments(agent.permissionMode),
    ...(agent.model ? ["--model", agent.model] : []),
    ...(agent.effort ? ["--effort", agent.effort] : []),
    ...(spec.costLeftUsd === null ? [] : ["--max-budget-usd", Math.max(spec.costLeftUsd, 1e-6).toFixed(6)]),
    ...[spec.runnerSession === null ? "--session-id" : "--resume", session],
  ];
}

function permissionArguments(mode: PermissionMode): string[] {
  if (mode === "full") return ["--permission-mode", "bypassPermissions"];
  // A rule to ask outranks every rule to allow, wherever that comes from.
  const ask = ["Bash", "PowerShell", ...(editsFreely(mode) ? [] : ["Edit", "Write", "NotebookEdit"])];
  const settings = {
    permissions: { ask },
    disableAllHooks: true,
    sandbox: { autoAllowBashIfSandboxed: false },
  };
  return [
    ...["--permission-mode", editsFreely(mode) ? "acceptEdits" : "default"],
    ...["--permission-prompt-tool", "mcp__reeve__approve_tool_call"],
    ...["--settings", JSON.stringify(settings)],
  ];
}
