import { mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { AGENT_CLIS, lacksAgentClis, lacksSandbox } from "../../../test/harness/agent-clis.ts";
import { fail, inOrder, shell } from "../../../test/harness/mock-model.ts";
import { openTurnBench, type TurnBench } from "../../../test/harness/turn-bench.ts";
import type { AgentSpec } from "../../protocol/assignment.ts";
import { checkLogin, resumeByHand } from "./index.ts";

const oauth = {
  accessToken: "claude-login",
  refreshToken: "dummy",
  expiresAt: 4e12,
  scopes: ["user:inference"],
};

const CLIS = {
  claude: {
    login: ".claude/.credentials.json",
    saved: JSON.stringify({ claudeAiOauth: oauth }),
    instructions: ".claude/CLAUDE.md",
    // Saves to the login file as a refresh does, but with no provider to ask.
    save: "MCP_CLIENT_SECRET=renewed claude mcp add -t http --client-id a --client-secret a http://127.0.0.1:1",
  },
  codex: {
    login: ".codex/auth.json",
    saved: JSON.stringify({ auth_mode: "apikey", OPENAI_API_KEY: "codex-login" }),
    instructions: ".codex/AGENTS.md",
    save: "echo renewed | codex login --with-api-key",
  },
};

async function plant({ hostEnv }: TurnBench, path: string, text: string): Promise<string> {
  const file = join(hostEnv.HOME, path);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, text, { mode: 0o600 });
  return file;
}

describe.skipIf(lacksSandbox || lacksAgentClis).each(AGENT_CLIS)("the home of %s", (cli) => {
  const own = CLIS[cli];
  const other = CLIS[cli === "claude" ? "codex" : "claude"];

  test("has the person's saved login", async () => {
    const bench = await openTurnBench(cli, { loggedOut: true });
    await plant(bench, own.login, own.saved);

    expect(await checkLogin(bench.sandbox, bench.hostEnv, { runner: cli })).toBeNull();
  });

  test.each([false, true])(
    "saves a renewed login to the person's own file (unconfined: %s)",
    async (unconfined) => {
      const bench = await openTurnBench(cli, { unconfined });
      const login = await plant(bench, own.login, own.saved);
      bench.hub.decide = async () => "allow";
      bench.model.script = inOrder(shell(own.save));

      await bench.run({ agent: { permissionMode: "edit" } });
      expect(await readFile(login, "utf8")).toContain("renewed");
    },
  );

  test("has the person's settings read-only, and neither their MCP tokens nor the other login", async () => {
    const bench = await openTurnBench(cli);
    const instructions = await plant(bench, own.instructions, "Be brief.");
    const config = await readFile(join(bench.hostEnv.HOME, ".codex/config.toml"), "utf8");
    const server = { url: bench.hub.url, http_headers: { Authorization: "operator-token" } };
    const toml = `[mcp_servers.mine]\nurl = "${server.url}"\nhttp_headers.Authorization = "operator-token"\n`;
    const secrets = [
      await plant(bench, other.login, other.saved),
      await plant(bench, ".claude.json", JSON.stringify({ mcpServers: { mine: server } })),
      await plant(bench, ".codex/config.toml", config + toml),
    ];
    const look = `cat ${secrets.join(" ")} ~/.claude.json ~/.codex/config.toml ~/${other.login}`;
    bench.model.script = inOrder(shell(`echo no | tee -a ~/${own.instructions} ${instructions}; ${look}`));

    expect(await bench.run()).toMatchObject({ how: "completed" });
    expect(bench.model.requests[0]?.raw).toContain("Be brief.");
    expect(bench.model.requests[1]?.results[0]).toContain("Read-only file system");
    expect(bench.model.requests[1]?.results[0]).not.toMatch(/operator-token|(claude|codex)-login/);
    expect(await readFile(instructions, "utf8")).toBe("Be brief.");
  });

  test("is furnished without following the links that an agent left in it", async () => {
    const bench = await openTurnBench(cli);
    const login = await plant(bench, own.login, own.saved);
    await mkdir(bench.confinement.home);
    await symlink(dirname(login), join(bench.confinement.home, `.${cli}`));

    expect(await bench.run()).toMatchObject({ how: "completed" });
    expect(await readFile(login, "utf8")).toBe(own.saved);
  });

  test("is the same for a person who continues the session by hand", async () => {
    const bench = await openTurnBench(cli);
    await plant(bench, own.login, own.saved);
    const command = ["sh", "-c", `{ echo "$@"; cat ~/.login/${basename(own.login)}; } > seen`, cli];
    const agent: AgentSpec = {
      name: "ada",
      runner: cli,
      command,
      model: null,
      effort: null,
      env: {},
      permissionMode: "full",
    };

    expect(await resumeByHand({ ...bench, agent }, "the-session")).toEqual({ code: 0 });
    expect(await readFile(join(bench.checkout, "seen"), "utf8")).toContain(
      `resume the-session\n${own.saved}`,
    );
  });
});

test.skipIf(lacksSandbox || lacksAgentClis)(
  "a login that was replaced mid-turn is worth another try",
  async () => {
    const bench = await openTurnBench("claude");
    const login = await plant(bench, CLIS.claude.login, CLIS.claude.saved);
    bench.model.script = async () => {
      await writeFile(login, CLIS.claude.saved.replace("claude-login", "renewed"));
      return fail(401);
    };

    expect(await bench.run()).toEqual({
      how: "failed",
      message: expect.stringContaining("renewed elsewhere"),
    });
  },
);

test.skipIf(lacksSandbox || lacksAgentClis)(
  "a key that Claude Code once saved pays only if there is no subscription",
  async () => {
    const bench = await openTurnBench("claude");
    bench.hostEnv.ANTHROPIC_API_KEY = "";
    await plant(bench, ".claude.json", JSON.stringify({ primaryApiKey: "saved-key" }));
    await bench.run();
    expect(bench.model.requests.at(-1)?.headers).toMatchObject({ "x-api-key": "saved-key" });

    await plant(bench, CLIS.claude.login, CLIS.claude.saved);
    await bench.run();
    expect(bench.model.requests.at(-1)?.headers).toMatchObject({ authorization: "Bearer claude-login" });
  },
);

test.skipIf(lacksSandbox || lacksAgentClis)(
  "Codex has none of the apps and plugins of the person's ChatGPT account",
  async () => {
    const bench = await openTurnBench("codex");
    const config = await readFile(join(bench.hostEnv.HOME, ".codex/config.toml"), "utf8");
    await plant(bench, ".codex/config.toml", config.replace("plugins = false", "plugins = true"));
    bench.model.script = inOrder(shell("codex features list | grep -E '^(apps|plugins) '"));

    await bench.run();
    expect(bench.model.requests.at(-1)?.results[0]).toMatch(/^apps .* false\nplugins .* false$/m);
  },
);
