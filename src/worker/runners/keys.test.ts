import { expect, test } from "vitest";
import { repoAt, tempFolder } from "../../../test/harness/repo.ts";
import { keyedRunners } from "./index.ts";

const SUBSCRIPTION = { ".codex/auth.json": '{"OPENAI_API_KEY":null,"tokens":{}}' };

test.each([
  ["nothing", {}, {}, []],
  ["keys in the environment", { ANTHROPIC_API_KEY: "a", OPENAI_API_KEY: "o" }, {}, ["claude", "codex"]],
  ["subscriptions", { CLAUDE_CODE_OAUTH_TOKEN: "t" }, SUBSCRIPTION, []],
  ["a key that a saved Codex login outranks", { OPENAI_API_KEY: "o" }, SUBSCRIPTION, []],
  ["a key that Claude Code saved", {}, { ".claude.json": '{"primaryApiKey":"a"}' }, ["claude"]],
  [
    "a saved key that a token outranks",
    { CLAUDE_CODE_OAUTH_TOKEN: "t" },
    { ".claude.json": '{"primaryApiKey":"a"}' },
    [],
  ],
  ["a key's helper", {}, { ".claude/settings.json": '{"apiKeyHelper":"pass key"}' }, ["claude"]],
  [
    "a cloud in the settings",
    {},
    { ".claude/settings.json": '{"env":{"CLAUDE_CODE_USE_MANTLE":1}}' },
    ["claude"],
  ],
  ["a key that Codex's access token outranks", { OPENAI_API_KEY: "o", CODEX_ACCESS_TOKEN: "t" }, {}, []],
  ["a key that Codex saved", {}, { ".codex/auth.json": '{"OPENAI_API_KEY":"o"}' }, ["codex"]],
  ["another provider", {}, { ".codex/config.toml": 'model_provider = "local"' }, ["codex"]],
  ["settings that cannot be read", { ANTHROPIC_API_KEY: "a" }, { ".codex/config.toml": "[" }, ["claude"]],
])("the runners with an API key, on a machine with %s", (_what, env, files, expected) => {
  const HOME = tempFolder();
  repoAt(HOME).write(files);
  expect(keyedRunners({ HOME, ...env })).toEqual(expected);
});
