import { execa } from "execa";
import { Problem } from "../../protocol/errors.ts";
import { FORGE_SECRETS, type Forge, isGithubCloud, USUAL_TOKENS } from "../../protocol/outside.ts";
import { askHidden } from "../hidden-input.ts";
import { isInteractive } from "../output.ts";

const GH_TIMEOUT_MS = 20_000;

export interface Credential {
  value: string;
  /** Where it came from, in words. */
  source: string;
}

const ENTERPRISE_TOKENS = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];

/** As `gh` has it, a token for GitHub's own clouds is shown to no Enterprise Server. */
function variablesFor({ kind, url }: Forge): string[] {
  const isUsual = kind === "gitea" || isGithubCloud(url);
  return [...(isUsual ? USUAL_TOKENS[kind] : ENTERPRISE_TOKENS), FORGE_SECRETS.token];
}

/** A token that the person has at hand: in the environment, or as their login with `gh`. */
export async function findToken(forge: Forge): Promise<Credential | undefined> {
  for (const name of new Set([FORGE_SECRETS.token, ...variablesFor(forge)])) {
    const value = process.env[name];
    if (value) return { value, source: `the token in ${name}` };
  }
  if (forge.kind !== "github") return undefined;
  const args = ["auth", "token", "--hostname", new URL(forge.url).host];
  const { failed, stdout } = await execa("gh", args, {
    reject: false,
    stdin: "ignore",
    timeout: GH_TIMEOUT_MS,
  });
  return failed || !stdout ? undefined : { value: stdout, source: "your `gh` login" };
}

export async function askForToken(forge: Forge): Promise<Credential> {
  const value = isInteractive() ? await askHidden(`A token that may write to ${forge.url}`) : "";
  if (value) return { value, source: "the token that you gave" };
  const login = forge.kind === "github" ? "run `gh auth login`, or " : "";
  throw new Problem(`There is no token for ${forge.url}: ${login}set ${variablesFor(forge)[0]}.`);
}
