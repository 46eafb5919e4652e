import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse, stringify } from "smol-toml";
import { z } from "zod";
import type { AgentSpec } from "../../../protocol/assignment.ts";
import { messageOf, Problem } from "../../../protocol/errors.ts";
import { parseJson } from "../../../protocol/http.ts";
import { realPath } from "../../../protocol/paths.ts";
import type { HostEnv } from "../../sandbox/confinement.ts";
import { clearPlace } from "../../sandbox/home.ts";
import { LOGIN_FOLDER, shareLogin } from "../login.ts";
import type { Access, Setting } from "../runner.ts";

const Table = z.record(z.string(), z.unknown());

const Config = z.looseObject({
  model_provider: z.string().optional(),
  model_providers: z
    .record(
      z.string(),
      z.looseObject({
        env_key: z.string().optional(),
        env_http_headers: z.record(z.string(), z.string()).optional(),
        requires_openai_auth: z.boolean().optional(),
      }),
    )
    .default({}),
  features: Table.default({}),
  shell_environment_policy: z.looseObject({ exclude: z.array(z.string()).default([]) }).prefault({}),
});
type Config = z.infer<typeof Config>;

/** The person's MCP servers hold tokens, Reeve's own among them. The rest is for their desktop. */
const LEFT_OUT = ["mcp_servers", "notify", "sqlite_home", "log_dir"];
const SETTINGS = ["AGENTS.md", "AGENTS.override.md", "prompts", "agents", "skills"];

const CREDENTIALS = ["OPENAI_API_KEY", "CODEX_API_KEY", "CODEX_ACCESS_TOKEN"];

/** All that decides how an agent logs in. */
interface Account {
  agent: Pick<AgentSpec, "env">;
  hostEnv: HostEnv;
}

const SavedKey = z.object({ OPENAI_API_KEY: z.string().min(1) });

function configFolder(agent: Account["agent"], hostEnv: HostEnv): string {
  return agent.env.CODEX_HOME ?? hostEnv.CODEX_HOME ?? join(hostEnv.HOME ?? "/", ".codex");
}

function readConfig(agent: Account["agent"], hostEnv: HostEnv): Config {
  const file = join(configFolder(agent, hostEnv), "config.toml");
  try {
    return Config.parse(
      existsSync(file) ? parse(readFileSync(file, "utf8"), { integersAsBigInt: true }) : {},
    );
  } catch (error) {
    throw new Problem(`Codex's settings cannot be read; correct ${file}: ${messageOf(error)}`);
  }
}

/** The names of the variables that the person's providers take their keys from. */
function keyVariables({ model_providers: providers }: Config): string[] {
  return Object.values(providers).flatMap(({ env_key: key, env_http_headers: headers = {} }) => [
    ...(key ? [key] : []),
    ...Object.values(headers),
  ]);
}

export function providerEnv(agent: AgentSpec, hostEnv: HostEnv): Record<string, string> {
  let named: string[] = [];
  try {
    named = keyVariables(readConfig(agent, hostEnv));
  } catch {
    // `furnish` reports settings that cannot be read.
  }
  const isProviders = (name: string): boolean =>
    named.includes(name) || /^(OPENAI_|CODEX_(API_KEY|ACCESS_TOKEN|CA_))/.test(name);
  return Object.fromEntries(
    Object.entries(hostEnv).flatMap(([name, value]) => (value && isProviders(name) ? [[name, value]] : [])),
  );
}

export function usesOpenAiLogin({ agent, hostEnv }: Account): boolean {
  const { model_provider: name = "openai", model_providers: providers } = readConfig(agent, hostEnv);
  return name === "openai" || providers[name]?.requires_openai_auth === true;
}

/** The key to log in with: the agent's own, or else the host's if the person has no other login. */
export function apiKey(setting: Account): string | undefined {
  const { agent, hostEnv } = setting;
  const keyIn = (env: HostEnv): string | undefined => env.CODEX_API_KEY ?? env.OPENAI_API_KEY;
  if (!usesOpenAiLogin(setting)) return undefined;
  const hasLogin =
    (agent.env.CODEX_ACCESS_TOKEN ?? hostEnv.CODEX_ACCESS_TOKEN) ||
    existsSync(join(configFolder(agent, hostEnv), "auth.json"));
  return keyIn(agent.env) ?? (hasLogin ? undefined : keyIn(hostEnv));
}

export function hasKey(hostEnv: HostEnv): boolean {
  const account = { agent: { env: {} }, hostEnv };
  if (!usesOpenAiLogin(account) || apiKey(account)) return true;
  const login = join(configFolder(account.agent, hostEnv), "auth.json");
  return existsSync(login) && SavedKey.safeParse(parseJson(readFileSync(login, "utf8"))).success;
}

export function furnish(setting: Setting): Access {
  const { agent, hostEnv, sandbox, confinement } = setting;
  const folder = configFolder(agent, hostEnv);
  const own = readConfig(agent, hostEnv);
  const kept = Object.entries(own).filter(([name]) => !LEFT_OUT.includes(name));
  const files = kept.flatMap(([name, value]): [string, string][] =>
    /_(file|json)$/.test(name) && typeof value === "string"
      ? [[name, resolve(folder, value.replace(/^~(?=\/)/, hostEnv.HOME ?? ""))]]
      : [],
  );
  const usesKey = apiKey(setting) !== undefined;
  const baseUrl = agent.env.OPENAI_BASE_URL ?? hostEnv.OPENAI_BASE_URL;
  const policy = own.shell_environment_policy;
  const config = {
    ...Object.fromEntries([...kept, ...files]),
    ...(baseUrl && { openai_base_url: baseUrl }),
    cli_auth_credentials_store: usesKey ? "ephemeral" : "file",
    // A branch's own settings and rules could allow commands, or start programs.
    projects: { [realPath(confinement.cwd) ?? confinement.cwd]: { trust_level: "untrusted" } },
    // A login shell resets PATH, and with it the person's toolchains.
    allow_login_shell: false,
    shell_environment_policy: {
      ...policy,
      exclude: [...policy.exclude, ...keyVariables(own), ...CREDENTIALS],
    },
    features: {
      ...own.features,
      // Both would keep a turn going without end, and the hub decides when to go on.
      goals: false,
      unbounded_connection_retries: false,
      // A ChatGPT login brings these along, and with them the person's mail, drives and forges.
      apps: false,
      plugins: false,
      // Nobody is asked about what is typed into a command's terminal, so a yes to `sh` would be a yes to all.
      ...(agent.permissionMode !== "full" && { unified_exec_tty: false }),
    },
  };
  const text = stringify(config, { numbersAsFloat: true });
  writeFileSync(clearPlace(confinement.home, ".codex/config.toml"), text, { mode: 0o600 });
  clearPlace(confinement.home, ".codex/rules");

  const login = usesKey ? null : shareLogin(join(folder, "auth.json"), sandbox.stateDir);
  const loginLink = clearPlace(confinement.home, ".codex/auth.json");
  if (login) symlinkSync(join("..", LOGIN_FOLDER, "auth.json"), loginLink);

  return {
    login,
    readable: files.map(([, path]) => path),
    shared: [
      ...SETTINGS.map((name) => ({ from: join(folder, name), at: `.codex/${name}`, writable: false })),
      { from: join(hostEnv.HOME ?? "/", ".agents/skills"), at: ".agents/skills", writable: false },
    ],
  };
}
