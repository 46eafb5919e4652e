import { userInfo } from "node:os";
import { isAbsolute, join } from "node:path";
import type { HostEnv } from "./confinement.ts";

const IN_HOME = [
  // Keys, and stores of them
  ".ssh .gnupg .password-store .pki .vault-token .1password .local/share/keyrings .local/share/kwalletd",
  "Library/Keychains",
  // Clouds, containers and databases
  ".aws .azure .oci .kube .docker .colima .lima .orbstack .rd/docker.sock .terraform.d .terraformrc",
  ".pulumi/credentials.json .fly .s3cfg .boto .pgpass .my.cnf",
  // Forges and package registries
  ".netrc .git-credentials .git-credential-cache .cache/git .gitconfig .npmrc .yarnrc .yarnrc.yml .pypirc",
  ".cargo/credentials .cargo/credentials.toml .gem/credentials .bundle/config .m2/settings.xml",
  ".gradle/gradle.properties .nuget/NuGet .composer/auth.json .pip .cache/huggingface/token",
  // Agents. A runner's own login is shared back in, for that runner alone.
  ".claude .claude.json .claude.json.backup .codex .gemini .qwen .copilot .cursor .local/share/opencode",
  // Where people export keys, and where they have typed them
  ".env .envrc .profile .bashrc .bash_profile .zshrc .zshenv .zprofile .bash_history .zsh_history",
  ".local/share/fish .Xauthority",
  // Browsers and mail
  ".mozilla .thunderbird .var/app snap Library/Cookies Library/Mail Library/Messages Library/Safari",
].flatMap((line) => line.split(" "));

const IN_CONFIG = [
  "gh hub glab-cli git github-copilot goose anthropic gcloud doctl rclone containers helm sops op pip pypoetry",
  "fish Code Cursor Claude Slack Google google-chrome chromium BraveSoftware microsoft-edge Firefox",
].flatMap((line) => line.split(" "));

/** Readable only by root, which is who runs a worker in many containers. */
const IN_SYSTEM = ["/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/ssh", "/etc/ssl/private"];

/** Variables that move one of the above elsewhere. */
const NAMED_BY = [
  "AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR CLAUDE_CONFIG_DIR",
  "ANTHROPIC_CONFIG_DIR CLAUDE_SECURESTORAGE_CONFIG_DIR",
  "CLOUDSDK_CONFIG CODEX_HOME DOCKER_CONFIG GH_CONFIG_DIR GNUPGHOME GOOGLE_APPLICATION_CREDENTIALS",
  "KUBECONFIG NETRC NPM_CONFIG_USERCONFIG npm_config_userconfig PGPASSFILE SSH_AUTH_SOCK XAUTHORITY",
].flatMap((line) => line.split(" "));

/** Where this person's credentials may lie. Most of these do not exist. */
export function credentialPaths(hostEnv: HostEnv): string[] {
  const homes = [...new Set([hostEnv.HOME, accountHome()])].filter((home) => home !== undefined);
  const configs = [
    ...homes.flatMap((home) => [join(home, ".config"), join(home, "Library/Application Support")]),
    ...(hostEnv.XDG_CONFIG_HOME ? [hostEnv.XDG_CONFIG_HOME] : []),
  ];
  return [
    ...homes.flatMap((home) => IN_HOME.map((name) => join(home, name))),
    ...configs.flatMap((config) => IN_CONFIG.map((name) => join(config, name))),
    ...IN_SYSTEM,
    ...NAMED_BY.flatMap((name) => hostEnv[name]?.split(":") ?? []),
  ].filter((path) => isAbsolute(path) && !path.startsWith("/dev/"));
}

function accountHome(): string | undefined {
  try {
    return userInfo().homedir;
  } catch {
    // A container may run as a user that has no account.
    return undefined;
  }
}
