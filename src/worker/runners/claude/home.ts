import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { parseJson } from "../../../protocol/http.ts";
import type { HostEnv, Share } from "../../sandbox/confinement.ts";
import { pickVariables } from "../../sandbox/environment.ts";
import { clearPlace } from "../../sandbox/home.ts";
import { LOGIN_FOLDER, shareLogin } from "../login.ts";
import type { Access, Setting } from "../runner.ts";

const LOGIN = ".credentials.json";
const SETTINGS = ["settings.json", "CLAUDE.md", "rules", "skills", "agents", "commands", "hooks", "plugins"];

/** The part of `.claude.json` that an agent needs. The rest holds the person's MCP servers and their tokens. */
const State = z
  .object({
    oauthAccount: z.unknown().optional(),
    theme: z.unknown().optional(),
    primaryApiKey: z.string().optional(),
  })
  .catch({});

const Settings = z
  .object({ apiKeyHelper: z.string().optional(), env: z.record(z.string(), z.coerce.string()).optional() })
  .catch({});

const Subscription = z.object({ claudeAiOauth: z.object({}) });

const KEYS =
  /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_\w+))$/;

interface ConfigFolder {
  folder: string;
  isMoved: boolean;
}

function configFolder(agentEnv: HostEnv, hostEnv: HostEnv): ConfigFolder {
  const moved = agentEnv.CLAUDE_CONFIG_DIR ?? hostEnv.CLAUDE_CONFIG_DIR;
  return { folder: moved ?? join(hostEnv.HOME ?? "/", ".claude"), isMoved: moved !== undefined };
}

const readJson = (file: string): unknown => existsSync(file) && parseJson(readFileSync(file, "utf8"));

const readState = ({ folder, isMoved }: ConfigFolder): z.infer<typeof State> =>
  State.parse(readJson(join(isMoved ? folder : join(folder, ".."), ".claude.json")));

/** A key that was given in a variable or in the settings. */
function isKeyGiven({ folder }: ConfigFolder, env: HostEnv): boolean {
  const settings = Settings.parse(readJson(join(folder, "settings.json")));
  const keys = pickVariables({ ...env, ...settings.env }, KEYS);
  return Boolean(settings.apiKeyHelper) || Object.keys(keys).length > 0;
}

/** The key that a login saved, if Claude Code would use it: every other credential goes first. */
function savedKey(config: ConfigFolder, env: HostEnv): string | undefined {
  const isOutranked =
    isKeyGiven(config, env) ||
    env.CLAUDE_CODE_OAUTH_TOKEN ||
    Subscription.safeParse(readJson(join(config.folder, LOGIN))).success;
  return isOutranked ? undefined : readState(config).primaryApiKey;
}

export function hasKey(hostEnv: HostEnv): boolean {
  const config = configFolder({}, hostEnv);
  return isKeyGiven(config, hostEnv) || Boolean(savedKey(config, hostEnv));
}

export function furnish(setting: Setting): Access {
  const { agent, hostEnv, sandbox, confinement } = setting;
  const { folder, isMoved } = configFolder(agent.env, hostEnv);
  const inHome = (at: string, writable: boolean): Share => ({
    from: join(hostEnv.HOME ?? "/", at),
    at,
    writable,
  });

  const key = savedKey({ folder, isMoved }, { ...hostEnv, ...agent.env });
  const { primaryApiKey: _key, ...state } = readState({ folder, isMoved });
  writeFileSync(
    clearPlace(confinement.home, ".claude.json"),
    JSON.stringify({ ...state, hasCompletedOnboarding: true }),
  );

  const login = shareLogin(join(folder, LOGIN), sandbox.stateDir);
  // With no file, the name of the folder picks the entry in the macOS keychain.
  const loginFolder = login ? join(confinement.home, LOGIN_FOLDER) : isMoved && folder;
  return {
    login,
    env: {
      ...(key && { ANTHROPIC_API_KEY: key }),
      ...(loginFolder && { CLAUDE_SECURESTORAGE_CONFIG_DIR: loginFolder }),
      // Its own default is under /tmp, which only bubblewrap can make private.
      ...(sandbox.state.kind === "seatbelt" && { CLAUDE_CODE_TMPDIR: join(confinement.home, ".tmp") }),
      DISABLE_AUTOUPDATER: "1",
    },
    shared: [
      ...SETTINGS.map((name) => ({ from: join(folder, name), at: `.claude/${name}`, writable: false })),
      inHome(".agents/skills", false),
      ...(process.platform === "darwin" ? [inHome("Library/Keychains", true)] : []),
    ],
  };
}
