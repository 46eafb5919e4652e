import { describe, expect, test } from "vitest";
import { z } from "zod";
import { type ForgeConnection, openForge } from "../../src/hub/features/forges/index.ts";
import { Issue } from "../../src/hub/features/routing/forge-events.ts";
import { newsOf } from "../../src/hub/features/routing/forge-news.ts";
import { openCall } from "../../src/hub/gate/call.ts";
import { SCHEDULER } from "../../src/hub/gate/caller.ts";
import type { Forge } from "../../src/protocol/outside.ts";
import { freshBoard } from "../harness/board.ts";
import { freshGiteaRepo, lacksGitea } from "../harness/gitea.ts";
import { startGithub } from "../harness/github.ts";

async function connect(forge: Forge, credential: string): Promise<ForgeConnection> {
  const { inner, projectId } = await freshBoard("sqlite");
  const { services } = inner.hub;
  const { id } = await services.db.reader.selectFrom("workspaces").select("id").executeTakeFirstOrThrow();
  const call = await openCall(services, SCHEDULER, id, services.stopping);
  return openForge(call, { id: projectId, forge, credential });
}

test("an objection of GitHub's that has no words is told by its field and code", async () => {
  const { url, token } = await startGithub();
  const forge = await connect({ kind: "github", url }, token);
  const opening = { title: "Fix", head: "main", base: "gone" };
  await expect(forge.change(z.unknown(), "POST", "/pulls", opening)).rejects.toThrow("Failed: base invalid");
});

describe.skipIf(lacksGitea)("a real Gitea", () => {
  test("takes a comment on a repository that has been renamed", async () => {
    const { url, maintainer, bot } = await freshGiteaRepo();
    const forge = await connect({ kind: "gitea", url }, bot.token);
    await maintainer.api("POST", "/issues", { title: "Slow" });
    await maintainer.api("PATCH", "", { name: `${forge.address.name}-2` });
    await forge.change(z.unknown(), "POST", "/issues/1/comments", { body: "Mended." });
    expect(await maintainer.api("GET", "/issues/1/comments")).toMatchObject([{ body: "Mended." }]);
  });

  test("tells the whole of a timeline that comes in pages, of which one is empty", async () => {
    const { url, maintainer, bot } = await freshGiteaRepo();
    const forge = await connect({ kind: "gitea", url }, bot.token);
    // Later versions, and Forgejo, give the first page if none is asked for.
    const paging: ForgeConnection = {
      ...forge,
      get: (shape, path, query) => forge.get(shape, path, { page: "1", ...query, limit: "2" }),
    };
    await bot.api("POST", "/contents/a.txt", { content: btoa("a\nb\nc\n"), new_branch: "fix" });
    await bot.api("POST", "/pulls", { title: "Fix", head: "fix", base: "main" });
    const comments = [1, 2, 3].map((line) => ({ path: "a.txt", new_position: line, body: "No." }));
    await maintainer.api("POST", "/pulls/1/reviews", { event: "REQUEST_CHANGES", body: "Nearly.", comments });
    await maintainer.api("POST", "/issues/1/comments", { body: "And a test." });

    const news = await newsOf(paging, await forge.get(Issue, "/issues/1"), 0);
    expect(news.map(({ event }) => event.type)).toEqual(["pull_request.opened", "review", "comment"]);
  });
});
