import { type Git, preparing } from "./command.ts";

/** The only place where git finds a forge's token, which is so never in an argument or a file. */
export const GIT_TOKEN_VARIABLE = "REEVE_GIT_TOKEN";

const HELPER = `!f() { test "$1" = get && test -n "$${GIT_TOKEN_VARIABLE}" && printf 'username=x-access-token\\npassword=%s\\n' "$${GIT_TOKEN_VARIABLE}"; }; f`;

type Setting = [key: string, value: string];

/** Git asks this helper about the forge's address alone. The empty value drops other helpers, which might store the token. */
function helperSettings(forge: string): Setting[] {
  const key = `credential.${new URL(forge).origin}.helper`;
  return [
    [key, ""],
    [key, HELPER],
  ];
}

/** What makes the forge a clone's `origin`. */
export const remoteSettings = (forge: string): Setting[] => [
  ["remote.origin.url", forge],
  ["remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"],
  ...helperSettings(forge),
];

/** Git that shows the forge a token. It asks for one before each command, since tokens expire. */
export function withToken(git: Git, forge: string, token: () => Promise<string>): Git {
  const settings = helperSettings(forge).flatMap((setting) => ["-c", setting.join("=")]);
  return preparing(git, async () => ({ settings, env: { [GIT_TOKEN_VARIABLE]: await token() } }));
}
