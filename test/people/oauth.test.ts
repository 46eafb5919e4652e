import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { HOUR } from "../access/outside.ts";
import { freshHub } from "../harness/board.ts";
import { DATABASES, type DatabaseKind } from "../harness/database.ts";
import { browserAt, ownersBrowser, serve } from "./people.ts";

const REDIRECT = "http://127.0.0.1:1/back";
const VERIFIER = "v".repeat(43);

async function freshClient(database: DatabaseKind) {
  const inner = await freshHub(database);
  const url = await serve(inner);
  const browser = await ownersBrowser(inner, url);
  const post = async (path: string, body: string | URLSearchParams, headers = {}) =>
    JSON.parse((await (await fetch(url + path, { method: "POST", body, headers })).text()) || "{}");
  const register = (more = {}) =>
    post(
      "/oauth/register",
      JSON.stringify({
        client_name: "Editor",
        redirect_uris: [REDIRECT],
        token_endpoint_auth_method: "none",
        ...more,
      }),
      { "Content-Type": "application/json" },
    );
  const { client_id } = await register();
  const form = (more: object) => new URLSearchParams(JSON.parse(JSON.stringify({ client_id, ...more })));

  const authorize = (more = {}) =>
    browser.open(
      `/oauth/authorize?${form({
        response_type: "code",
        redirect_uri: REDIRECT,
        resource: `${url}/mcp`,
        scope: "workspace.read tasks:read",
        state: "kept",
        code_challenge: createHash("sha256").update(VERIFIER).digest("base64url"),
        code_challenge_method: "S256",
        ...more,
      })}`,
    );
  const answerIn = ({ headers }: Response) =>
    Object.fromEntries(new URL(String(headers.get("Location"))).searchParams);
  async function consent(grants = ["workspace.read"], more = {}, workspaceId = "ws_main") {
    const page = (await authorize(more)).headers.get("Location");
    const decided = await browser.post(`${page}/decision`, { workspaceId, grants });
    return answerIn(await browser.open(decided.url));
  }
  const redeem = (code: string | undefined, more = {}) =>
    post(
      "/oauth/token",
      form({
        grant_type: "authorization_code",
        code,
        code_verifier: VERIFIER,
        redirect_uri: REDIRECT,
        ...more,
      }),
    );

  return {
    ...{ inner, url, browser, register, authorize, answerIn, consent, redeem },
    connect: async () => redeem((await consent()).code),
    refresh: (refresh_token: string, more = {}) =>
      post("/oauth/token", form({ grant_type: "refresh_token", refresh_token, ...more })),
    revoke: (token: string) => post("/oauth/revoke", form({ token })),
    works: async (token: string) => (await inner.as(token).send("scanTasks")).error?.code ?? "works",
  };
}

describe.each(DATABASES)("on %s", (database) => {
  test("consent makes an ordinary session, in the workspace and with the grants that the person picked", async () => {
    const { inner, consent, redeem, refresh, url } = await freshClient(database);
    const { workspace, token } = await inner.owner.call("createWorkspace", { name: "Second" });
    const answer = await consent(["workspace.read", "createIdea"], {}, workspace.id);
    expect(answer).toMatchObject({ state: "kept", iss: url });
    const tokens = await redeem(answer.code);
    expect(tokens).toMatchObject({ scope: "workspace.read createIdea", expires_in: 3600 });
    const session = inner.as(tokens.access_token);
    expect((await session.call("getSafeSettings")).workspace.name).toBe("Second");
    expect(await session.tools()).not.toContain("scanRuns");

    const there = inner.as(token);
    const [row] = (await there.call("scanSessions")).rows;
    expect(row).toMatchObject({ name: "Editor", client: "127.0.0.1:1", preset: null });
    expect((await there.call("scanAudit")).rows).toMatchObject([
      { tool: "createSession", outcome: "allowed" },
    ]);
    await there.call("updateSession", { sessionId: row.id, grants: ["runs.read"] });
    expect(await session.tools()).toContain("scanRuns");
    const stored = JSON.stringify(await inner.db.reader.selectFrom("oauth_records").selectAll().execute());
    for (const secret of [answer.code, tokens.access_token, tokens.refresh_token])
      expect(stored).not.toContain(secret);

    await there.call("revokeSession", { sessionId: row.id });
    expect((await session.send("scanRuns")).error?.code).toBe("unauthenticated");
    expect((await refresh(tokens.refresh_token)).error).toBe("invalid_grant");
  });

  test("a refresh token works once, and one that is used again ends the session", async () => {
    const { inner, connect, refresh, works } = await freshClient(database);
    const first = await connect();
    await inner.pass(HOUR);
    expect(await works(first.access_token)).toBe("unauthenticated");
    const second = await refresh(first.refresh_token);
    expect(await works(second.access_token)).toBe("works");
    expect((await refresh(first.refresh_token)).error).toBe("invalid_grant");
    expect(await works(second.access_token)).toBe("unauthenticated");
    expect((await refresh(second.refresh_token)).error).toBe("invalid_grant");
    expect((await inner.owner.call("scanSessions")).rows[0].revokedAt).not.toBeNull();
  });

  test("a code works once, also when it is sent several times at once", async () => {
    const { consent, redeem, works } = await freshClient(database);
    const { code } = await consent();
    const { access_token } = await redeem(code);
    expect((await redeem(code)).error).toBe("invalid_grant");
    expect(await works(access_token)).toBe("unauthenticated");

    const raced = (await consent()).code;
    const answers = await Promise.all(Array.from({ length: 5 }, () => redeem(raced)));
    expect(answers.filter(({ error }) => error === "invalid_grant").length).toBeGreaterThanOrEqual(4);
  });
});

test("a refusal at /mcp leads to the metadata, under whichever of the hub's names was used", async () => {
  const { url } = await freshClient("sqlite");
  for (const origin of [url, url.replace("127.0.0.1", "localhost")]) {
    const challenge = (await fetch(`${origin}/mcp`, { method: "POST" })).headers.get("WWW-Authenticate");
    const metadata = await fetch(String(/resource_metadata="(.*?)"/.exec(String(challenge))?.[1]));
    expect(await metadata.json()).toMatchObject({
      resource: `${origin}/mcp`,
      authorization_servers: [url],
      scopes_supported: / scope="(.*?)"/.exec(String(challenge))?.[1]?.split(" "),
    });
  }
  const headers = { "X-Forwarded-Host": "elsewhere.test" };
  expect(
    await (await fetch(`${url}/.well-known/oauth-authorization-server`, { headers })).json(),
  ).toMatchObject({
    issuer: url,
    token_endpoint: `${url}/oauth/token`,
    code_challenge_methods_supported: ["S256"],
    grant_types_supported: ["authorization_code", "refresh_token"],
  });
});

test("a wrong redirect is never followed, and cannot redeem a code", async () => {
  const { register, authorize, consent, redeem } = await freshClient("sqlite");
  const refused = await authorize({ redirect_uri: "https://elsewhere.test/<b>" });
  expect([refused.status, refused.headers.get("Location")]).toEqual([400, null]);
  expect(await refused.text()).toContain("The client cannot connect");
  const { code } = await consent();
  expect((await redeem(code, { redirect_uri: `${REDIRECT}/else` })).error).toBe("invalid_grant");

  for (const uri of ["http://elsewhere.test/back", "javascript:alert(1)"])
    expect((await register({ redirect_uris: [uri] })).error).toBe("invalid_redirect_uri");
  const usual = [
    "https://chat.test/back",
    "cursor://anysphere.cursor-mcp/oauth/callback",
    "http://localhost:9/back",
  ];
  expect(await register({ redirect_uris: usual, scope: "its-own" })).toMatchObject({ redirect_uris: usual });
});

test("there is no code without a challenge, and no token without its verifier", async () => {
  const { authorize, answerIn, consent, redeem } = await freshClient("sqlite");
  for (const more of [
    { code_challenge: undefined, code_challenge_method: undefined },
    { code_challenge_method: "plain" },
  ])
    expect(answerIn(await authorize(more)).error).toBe("invalid_request");
  const { code } = await consent();
  for (const code_verifier of [undefined, "w".repeat(43)])
    expect((await redeem(code, { code_verifier })).error).toBe("invalid_grant");
  expect(await redeem(code)).toHaveProperty("access_token");
});

test("no token is made for another audience, and one of this hub's does not work at another address", async () => {
  const { inner, authorize, answerIn, consent, redeem, connect, works } = await freshClient("sqlite");
  const resource = "http://127.0.0.1:1/mcp";
  expect(answerIn(await authorize({ resource })).error).toBe("invalid_target");
  expect((await redeem((await consent()).code, { resource })).error).toBe("invalid_target");

  const { access_token } = await connect();
  expect(await works(access_token)).toBe("works");
  await serve(inner);
  expect(await works(access_token)).toBe("unauthenticated");
});

test("a client may spell the hub's address in capitals, and ask for all that the metadata offers", async () => {
  const { url, consent, redeem, works } = await freshClient("sqlite");
  const resource = `${url.replace("http://127.0.0.1", "HTTP://LOCALHOST")}/mcp`;
  const scope = "workspace.read offline_access openid";
  const { code } = await consent(undefined, { resource, scope, prompt: "consent" });
  expect(await works((await redeem(code, { resource })).access_token)).toBe("works");
});

test("a client that names no scope or resource connects, and can give its session up", async () => {
  const { consent, redeem, revoke, works, refresh } = await freshClient("sqlite");
  const tokens = await redeem((await consent(undefined, { scope: undefined, resource: undefined })).code);
  expect(await works(tokens.access_token)).toBe("works");
  await revoke(tokens.refresh_token);
  expect(await works(tokens.access_token)).toBe("unauthenticated");
  expect((await refresh(tokens.refresh_token)).error).toBe("invalid_grant");
});

test("only the signed-in browser that began a request decides it, and a no makes no session", async () => {
  const { inner, url, browser, authorize, consent } = await freshClient("sqlite");
  const page = (await authorize()).headers.get("Location");
  const decision = { workspaceId: "ws_main", grants: ["workspace.read"] };
  expect((await browserAt(url).post(`${page}/decision`, decision)).error.code).toBe("unauthenticated");
  expect((await (await ownersBrowser(inner, url)).post(`${page}/decision`, decision)).error.code).toBe(
    "not_found",
  );
  const foreign = await browser.post(`${page}/decision`, { ...decision, workspaceId: "ws_other" });
  expect(foreign.error.code).toBe("not_found");
  expect((await consent([])).error).toBe("access_denied");
  expect((await inner.owner.call("scanSessions")).rows).toEqual([]);
});

test("one address registers a hundred clients an hour", async () => {
  const { inner, register } = await freshClient("sqlite");
  const answers = await Promise.all(Array.from({ length: 100 }, () => register()));
  expect(answers.flatMap(({ error }) => error?.code ?? [])).toEqual(["rate_limited"]);
  await inner.pass(HOUR);
  expect(await register()).toHaveProperty("client_id");
});

test("X-Forwarded-For counts only from a trusted proxy, and then only its last address", async () => {
  const inner = await freshHub("sqlite");
  for (const trustProxy of [false, true]) {
    const headers = { "X-Forwarded-For": "192.0.2.1, 192.0.2.2" };
    await fetch(`${await serve(inner, { trustProxy })}/oauth/authorize`, { headers });
  }
  expect(
    await inner.db.reader.selectFrom("counted_calls").select("callerId").orderBy("callerId").execute(),
  ).toEqual([{ callerId: "/oauth/authorize 127.0.0.1" }, { callerId: "/oauth/authorize 192.0.2.2" }]);
});
