import { spawn } from "node:child_process";
import { dirname } from "node:path";
import { Problem } from "../../protocol/errors.ts";
import type { ConfinedProcess, HostEnv } from "../sandbox/confinement.ts";
import { pickVariables } from "../sandbox/environment.ts";
import { confinedProcess, exitOf, signalGroup } from "../sandbox/mechanism.ts";
import { type Env, fields, type Git, gitOver, preparing } from "./command.ts";

export interface Identity {
  name: string;
  email: string;
}

export const REEVE: Identity = { name: "Reeve", email: "reeve@localhost" };

export function identityEnv({ name, email }: Identity): Env {
  return {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
}

/** Git as Reeve itself, with nobody's config. */
export const OWN_ENV: Env = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_ATTR_NOSYSTEM: "1",
  GIT_LITERAL_PATHSPECS: "1",
  // Reeve clears locks where this format has them, and git 3 is to default to another.
  GIT_DEFAULT_REF_FORMAT: "files",
  ...identityEnv(REEVE),
};

/** All but the variables of git that say where a repository is, such as `GIT_DIR` inside a hook. */
const USERS_VARIABLES =
  /^(?!GIT_)|^GIT_(SSH|SSL_|HTTP_|PROXY_|EXEC_PATH$|ALLOW_PROTOCOL$|CONFIG_(?!PARAMETERS)|(AUTHOR|COMMITTER)_(NAME|EMAIL)$)/;

const NO_PROMPTS: Env = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
};

/** Git writes to a file, so that a pipe which closes with the worker's death cannot stop it half way. */
const OUTLIVE = `
log=$1; shift
git "$@" >"$log" 2>&1; code=$?
said=$(cat "$log"); rm -f "$log"; printf %s "$said" >&2; exit $code
`;

/** Git outside the sandbox, in a repository of Reeve's that no agent has touched. */
export function ownGit(hostEnv: HostEnv, folder: string): Git {
  const base = { ...pickVariables(hostEnv, /^(PATH|GIT_EXEC_PATH|DEVELOPER_DIR)$/), ...OWN_ENV };
  return gitOver((args, env) => start(["git"], folder, args, { ...base, ...env }));
}

/**
 * Git with the user's config and credentials, for reaching their repository. With `outliveLog`, a
 * command runs to its end even if the worker is killed, and that file exists while it does.
 */
export function userGit(hostEnv: HostEnv, folder: string, outliveLog?: string): Git {
  const base = { ...pickVariables(hostEnv, USERS_VARIABLES), ...NO_PROMPTS, GIT_OPTIONAL_LOCKS: "0" };
  const over = (program: Program): Git =>
    gitOver((args, env) => start(program, folder, args, { ...base, ...env }));
  const git = over(outliveLog ? ["/bin/sh", "-c", OUTLIVE, "reeve", outliveLog] : ["git"]);
  return preparing(git, async (args) => ({
    settings: args.some((arg) => MOVES_REFS.includes(arg)) ? await hooksOff(over(["git"])) : [],
    env: { REEVE_OFF: "false" },
  }));
}

const MOVES_REFS = ["fetch", "push", "merge", "update-ref"];

/** Git 2.54 runs hooks that are defined in config, and can turn them off only by name. Unlike `-c`, this takes any name. */
async function hooksOff(git: Git): Promise<string[]> {
  const { stdout } = await git.attempt([
    "config",
    "-z",
    "--name-only",
    "--get-regexp",
    "^hook\\..+\\.event$",
  ]);
  return fields(stdout).map((key) => `--config-env=${key.replace(/event$/, "enabled")}=REEVE_OFF`);
}

type Program = readonly [string, ...string[]];

function start(
  [file, ...first]: Program,
  folder: string,
  args: readonly string[],
  env: Env,
): ConfinedProcess {
  const child = spawn(file, [...first, "-C", folder, "-c", "safe.bareRepository=all", ...args], {
    cwd: "/",
    env: { GIT_CEILING_DIRECTORIES: dirname(folder), ...env },
    // In a session of its own, ssh has no terminal to prompt on, and the worker's signals do not reach git.
    detached: true,
  });
  return confinedProcess(child, {
    gone: exitOf(child),
    terminate: () => signalGroup(child.pid, "SIGTERM"),
    destroy: () => signalGroup(child.pid, "SIGKILL"),
  });
}

const OLDEST = { major: 2, minor: 34 };

/** The version of git on the PATH. Throws a `Problem` if there is none, or if it is too old. */
export async function checkGit(hostEnv: HostEnv): Promise<string> {
  const { stdout } = await ownGit(hostEnv, "/").attempt(["version"]);
  const [, version, major, minor] = /^git version ((\d+)\.(\d+)\S*)/.exec(stdout) ?? [];
  const needed = `Reeve needs git ${OLDEST.major}.${OLDEST.minor} or later`;
  if (!version) throw new Problem(`${needed}, and found none on your PATH: install it from git-scm.com.`);
  if ((Number(major) - OLDEST.major || Number(minor) - OLDEST.minor) < 0) {
    throw new Problem(`${needed}, and yours is ${version}: upgrade it from git-scm.com.`);
  }
  return version;
}
