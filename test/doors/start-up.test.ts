import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import modules from "node:module";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readHubRecord } from "../../src/protocol/data-folder.ts";
import { DATABASES, freshDatabase } from "../harness/database.ts";
import { variants } from "../harness/extent.ts";
import { serveOnLoopback } from "../harness/loopback.ts";
import { freePort } from "../harness/ports.ts";
import { freshMachine, type Machine, type RunOptions, startReeve } from "../harness/reeve.ts";

const PASSWORD = "hunter2";

/** Returns the one sentence with which `reeve up` refuses to start. */
async function refusalOf(machine: Machine, args: string[], env?: RunOptions["env"]): Promise<string> {
  const { exitCode, stdout, stderr } = await machine.cli(["up", "--port", "0", ...args], { env });
  expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: "" });
  expect(stderr).toMatch(/^[^\n]+: [^\n]+[.?]$/);
  expect(stderr).not.toContain(PASSWORD);
  return stderr;
}

describe("a start that cannot work says why, and makes nothing", () => {
  async function refused(args: string[], env?: RunOptions["env"]): Promise<string> {
    const machine = await freshMachine();
    const sentence = await refusalOf(machine, args, env);
    expect(existsSync(machine.dataDir)).toBe(false);
    return sentence;
  }

  test.each([[[]], [["--detach"]]])("a port in use %j", async (more) => {
    const other = await serveOnLoopback(async () => new Response());
    const { port } = new URL(other.url);
    expect(await refused(["--port", port, ...more])).toContain(`Port ${port} is in use`);
    await other.close();
  });

  test.each([
    [["--port", "http"], /whole number from 0 to 65535/],
    [["--public-url", "reeve.example"], /public URL/],
    [["--database", `mysql://me:${PASSWORD}@127.0.0.1/db`], /not a PostgreSQL URL/],
    [["--database", `postgres://me:1/${PASSWORD}@127.0.0.1/db`], /%2F/],
    [[`--databse=postgres://me:${PASSWORD}@127.0.0.1/db`], /Unknown option/],
  ])("%j", async (args, sentence) => {
    expect(await refused(args)).toMatch(sentence);
  });

  test("a database server that is down", async () => {
    const REEVE_DATABASE = `postgres://me:${PASSWORD}@127.0.0.1:${await freePort()}/db`;
    expect(await refused([], { REEVE_DATABASE })).toMatch(/Cannot use the PostgreSQL database.*ECONNREFUSED/);
  });

  test.runIf(DATABASES.includes("postgres"))("a wrong database password", async () => {
    const location = await freshDatabase("postgres");
    const url = Object.assign(new URL("url" in location ? location.url : ""), { password: PASSWORD });
    expect(await refused(["--database", url.href])).toContain("password authentication failed");
  });

  test("no git", async () => {
    expect(await refused([], { PATH: (await freshMachine()).folder })).toContain("Reeve needs git");
  });

  test("a bad secret key", async () => {
    expect(await refused([], { REEVE_SECRET_KEY: PASSWORD })).toContain(
      "REEVE_SECRET_KEY is not 64 hex digits",
    );
  });

  test("a data folder that cannot be made", async () => {
    const machine = await freshMachine();
    await writeFile(join(machine.folder, "file"), "");
    expect(await refusalOf(machine, ["--data", "file/data"])).toContain("Cannot write to the data folder");
  });
});

test("a damaged database is left as it is", async () => {
  const machine = await freshMachine();
  const file = join(machine.dataDir, "reeve.db");
  await mkdir(machine.dataDir);
  await writeFile(file, "no database ".repeat(100));
  expect(await refusalOf(machine, [])).toContain(`Cannot open the database ${file}`);
  expect(await readFile(file, "utf8")).toBe("no database ".repeat(100));
});

describe.each(variants(DATABASES))("a hub on %s", (database) => {
  test("keeps its folder private, keeps a second hub out, and keeps who it is through a kill", async () => {
    const reeve = await startReeve({ database });
    const { url, token, dataDir } = reeve;
    const modeOf = async (name: string): Promise<number> => (await stat(join(dataDir, name))).mode & 0o777;
    const secrets = [
      "hub.json",
      "secret.key",
      ...(database === "sqlite" ? ["reeve.db", "reeve.db-wal"] : []),
    ];
    expect(await modeOf(".")).toBe(0o700);
    for (const name of secrets) expect([name, await modeOf(name)]).toEqual([name, 0o600]);
    expect(existsSync(join(dataDir, "reeve.db"))).toBe(database === "sqlite");

    const samePort = ["--port", new URL(url).port];
    expect(await refusalOf(reeve, samePort)).toContain(`at ${url} (pid ${reeve.process.pid})`);
    expect(await (await fetch(`${url}/healthz`)).json()).toMatchObject({ status: "ok" });

    const identity = (): Promise<string[]> =>
      Promise.all(["secret.key", "worker.id"].map((name) => readFile(join(dataDir, name), "utf8")));
    const before = await identity();
    await reeve.client.send("cancelTask", { taskId: "T-9" }, { requestId: "first-try" });
    const firstLife = reeve.process;
    await reeve.restart();
    const logged = (await firstLife).stderr.split("\n").filter((line) => line.includes("first-try"));
    expect(logged.map((line) => JSON.parse(line))).toMatchObject([
      { operation: "cancelTask", requestId: "first-try", refusal: "not_found" },
    ]);
    expect([reeve.token, await identity()]).toEqual([token, before]);
    expect((await fetch(reeve.signInUrl, { redirect: "manual" })).status).toBe(303);
  });

  test("is not started, nor backed up, on the other database", async () => {
    const reeve = await startReeve({ database, args: ["--no-worker"] });
    await reeve.kill();
    const other = database === "sqlite" ? ["--database", "postgres://127.0.0.1/unused"] : [];
    const sentence = await refusalOf(reeve, other);
    expect(sentence).toContain(`keeps its data in ${database === "sqlite" ? "SQLite" : "PostgreSQL"}`);
    expect((await reeve.cli(["backup", "b.tar.gz", ...other])).stderr).toBe(sentence);
    expect(existsSync(join(reeve.dataDir, "reeve.db"))).toBe(database === "sqlite");
  });

  test("stops cleanly on SIGTERM, having printed one line", async () => {
    const reeve = await startReeve({ database });
    await reeve.kill("SIGTERM");
    const { exitCode, stdout, stderr } = await reeve.process;
    expect(exitCode, stderr).toBe(0);
    expect(JSON.parse(stdout)).toEqual({ url: reeve.url, signInUrl: reeve.signInUrl, token: reeve.token });
    expect(stderr).not.toContain(reeve.token);
    expect(readHubRecord(reeve.dataDir)).toEqual({ token: reeve.token });
  });
});

test("with REEVE_SECRET_KEY no key is written, and with no hub.json a new token is made", async () => {
  const reeve = await startReeve({ args: ["--no-worker"], env: { REEVE_SECRET_KEY: "ab".repeat(32) } });
  expect(existsSync(join(reeve.dataDir, "secret.key"))).toBe(false);
  await reeve.kill();
  await rm(join(reeve.dataDir, "hub.json"));
  await reeve.restart();
  expect((await reeve.cli(["call", "scanAudit"])).exitCode).toBe(0);
});

test("a hub starts under another key than its data's only when told to", async () => {
  const reeve = await startReeve({ args: ["--no-worker"] });
  await reeve.kill();
  const env = { REEVE_SECRET_KEY: "ab".repeat(32) };
  expect(await refusalOf(reeve, [], env)).toContain("--new-key");
  await (await startReeve({ machine: reeve, env, args: ["--no-worker", "--new-key"] })).kill();
  expect(await refusalOf(reeve, [])).toContain("another key");
});

test("--no-sign-in-link keeps every credential out of the output", async () => {
  const machine = await freshMachine();
  const up = machine.cli(["up", "--port", "0", "--no-worker", "--no-sign-in-link"]);
  await expect.poll(() => readHubRecord(machine.dataDir)?.pid).toBeDefined();
  await machine.cli(["down"]);
  const { stdout, stderr } = await up;
  expect(stdout).toContain("createSignInLink");
  expect(stdout + stderr).not.toContain("rv_");
});

test.runIf(DATABASES.includes("postgres") && process.platform === "linux").each([[[]], [["--detach"]]])(
  "the database's password does not show among the hub's arguments %j",
  async (more) => {
    const location = await freshDatabase("postgres");
    const machine = await freshMachine();
    const url = "url" in location ? location.url : "";
    machine.cli(["up", "--port", "0", "--no-worker", "--database", url, ...more]);
    await expect.poll(() => readHubRecord(machine.dataDir)?.pid).toBeDefined();
    const args = await readFile(`/proc/${readHubRecord(machine.dataDir)?.pid}/cmdline`, "utf8");
    expect(args).not.toContain(new URL(url).password);
    expect(existsSync(join(machine.dataDir, "reeve.db"))).toBe(false);
  },
);

test.runIf("enableCompileCache" in modules)(
  "a hub keeps its compiled code in its user's own cache",
  async () => {
    const reeve = await startReeve();
    await reeve.kill("SIGTERM");
    const cache = join(reeve.env.HOME, process.platform === "darwin" ? "Library/Caches" : ".cache", "reeve");
    expect((await readdir(cache, { recursive: true })).length).toBeGreaterThan(10);
  },
);
