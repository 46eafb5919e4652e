import type { Context } from "hono";
import type { GithubSite } from "./github.ts";
import { cloneRepo } from "./repo.ts";

export interface Pull {
  number: number;
  html_url: string;
  title: string;
  body: string | null;
  state: "open" | "closed";
  user: { login: string };
  head: { ref: string; sha: string; repo: { id: number } };
  base: { ref: string; repo: { id: number } };
  merged_at: string | null;
  merge_commit_sha: string | null;
  created_at: string;
  updated_at: string;
}

export interface IssueComment {
  id: number;
  html_url: string;
  issue_url: string;
  body: string;
  user: { login: string };
  author_association: string;
  created_at: string;
  updated_at: string;
}

export interface PullRequests {
  pulls: Pull[];
  /** On issues and pull requests alike. */
  comments: IssueComment[];
  /** `protection` is why the target's rules refuse a merge. An administrator's merge goes through all the same. */
  settings: { protection: string | null; isAdmin: boolean; allowsSquash: boolean; isComputing?: boolean };
  /** Issues and pull requests share their numbers. */
  nextNumber(): number;
  comment(number: number, login: string, body: string, association?: string): IssueComment;
  /** As a person does on the page. Returns the commit. */
  merge(number: number): string;
  close(number: number): void;
}

/** The repository, its branches, its pull requests and their comments. */
export function servePullRequests({ url, repo, routes, page, now }: GithubSite): PullRequests {
  const pulls: Pull[] = [];
  const comments: IssueComment[] = [];
  const settings: PullRequests["settings"] = { protection: null, isAdmin: false, allowsSquash: true };
  let lastNumber = 0;

  const time = (): string => new Date(now()).toISOString().replace(/\.\d+/, "");
  const tipOf = (branch: string): string =>
    repo.git("for-each-ref", "--format=%(objectname)", `refs/heads/${branch}`);
  const issueUrl = (number: number | string): string =>
    `${url.replace("/acme/", "/api/v3/repos/acme/")}/issues/${number}`;
  const invalid = (c: Context, message: string): Response =>
    c.json({ message: "Validation Failed", errors: [{ code: "custom", message }] }, 422);

  function current(pull: Pull): Pull {
    if (pull.state === "open") pull.head.sha = tipOf(pull.head.ref) || pull.head.sha;
    return pull;
  }

  function numbered(number: number | string): Pull {
    const pull = pulls.find((each) => each.number === Number(number));
    if (!pull) throw new Error(`There is no pull request ${number}.`);
    return current(pull);
  }

  function merge(pull: Pull, method: string, message: string): string {
    const clone = cloneRepo(repo, "--branch", pull.base.ref);
    clone.git("merge", ...(method === "squash" ? ["--squash"] : ["--no-ff", "--no-commit"]), pull.head.sha);
    const commit = clone.commit({}, message);
    clone.git("push", "origin", pull.base.ref);
    Object.assign(pull, { state: "closed", merged_at: time(), updated_at: time(), merge_commit_sha: commit });
    return commit;
  }

  function comment(number: number, login: string, body: string, association = "COLLABORATOR"): IssueComment {
    const id = comments.length + 1;
    const made = {
      id,
      html_url: `${url}/${pulls.some((each) => each.number === number) ? "pull" : "issues"}/${number}#issuecomment-${id}`,
      issue_url: issueUrl(number),
      body,
      user: { login },
      author_association: association,
      created_at: time(),
      updated_at: time(),
    };
    comments.push(made);
    return made;
  }

  routes.get("/", (c) =>
    c.json({
      full_name: "acme/shop",
      default_branch: "main",
      allow_squash_merge: settings.allowsSquash,
      allow_merge_commit: true,
      allow_rebase_merge: false,
      permissions: { admin: settings.isAdmin, push: c.get("login") === "bot", pull: true },
    }),
  );
  routes.get("/branches/:name{.+}", (c) => {
    const sha = tipOf(c.req.param("name"));
    return sha ? c.json({ commit: { sha } }) : c.json({ message: "Branch not found" }, 404);
  });
  routes.delete("/git/refs/heads/:name{.+}", (c) => {
    if (!tipOf(c.req.param("name"))) return c.json({ message: "Reference does not exist" }, 422);
    repo.git("update-ref", "-d", `refs/heads/${c.req.param("name")}`);
    return c.body(null, 204);
  });

  routes.get("/pulls", (c) => {
    const { state = "open", head, sort } = c.req.query();
    const found = pulls
      .filter((pull) => ["all", pull.state].includes(state) && (!head || head === `acme:${pull.head.ref}`))
      .reverse();
    if (sort === "updated") found.sort((a, b) => b.updated_at.localeCompare(a.updated_at));
    return page(c, found.map(current));
  });
  routes.post("/pulls", async (c) => {
    const { title, body = null, head, base } = await c.req.json();
    const field = Object.entries({ head, base }).find(([, branch]) => !tipOf(branch))?.[0];
    if (field) return c.json({ message: "Validation Failed", errors: [{ field, code: "invalid" }] }, 422);
    if (title.length > 256) return invalid(c, "title is too long (maximum is 256 characters)");
    if (String(body).length > 65_536) return invalid(c, "body is too long (maximum is 65536 characters)");
    if (pulls.some((pull) => pull.state === "open" && pull.head.ref === head))
      return invalid(c, `A pull request already exists for acme:${head}.`);
    const number = ++lastNumber;
    const pull: Pull = {
      number,
      html_url: `${url}/pull/${number}`,
      title,
      body,
      state: "open",
      user: { login: c.get("login") },
      head: { ref: head, sha: tipOf(head), repo: { id: 1 } },
      base: { ref: base, repo: { id: 1 } },
      merged_at: null,
      merge_commit_sha: null,
      created_at: time(),
      updated_at: time(),
    };
    pulls.push(pull);
    return c.json(pull, 201);
  });
  routes.get("/pulls/:number{\\d+}", (c) => {
    const pull = numbered(c.req.param("number"));
    const known = settings.protection === null ? "clean" : "blocked";
    const mergeable_state = settings.isComputing ? "unknown" : known;
    return c.json({ ...pull, merged: pull.merged_at !== null, mergeable_state });
  });
  routes.patch("/pulls/:number{\\d+}", async (c) =>
    c.json(Object.assign(numbered(c.req.param("number")), await c.req.json(), { updated_at: time() })),
  );
  routes.put("/pulls/:number/merge", async (c) => {
    const pull = numbered(c.req.param("number"));
    const { sha = pull.head.sha, merge_method = "merge", commit_title, commit_message } = await c.req.json();
    if (pull.state !== "open") return c.json({ message: "Pull Request is not mergeable" }, 405);
    if (sha !== pull.head.sha)
      return c.json({ message: "Head branch was modified. Review and try the merge again." }, 409);
    if (settings.protection !== null && !settings.isAdmin)
      return c.json({ message: settings.protection }, 405);
    if (merge_method === "squash" && !settings.allowsSquash)
      return c.json({ message: "Squash merges are not allowed on this repository." }, 405);
    try {
      return c.json({ sha: merge(pull, merge_method, `${commit_title}\n\n${commit_message}`), merged: true });
    } catch {
      return c.json({ message: "Pull Request is not mergeable" }, 405);
    }
  });

  routes.get("/issues/:number{\\d+}/comments", (c) =>
    page(
      c,
      comments.filter((each) => each.issue_url === issueUrl(c.req.param("number"))),
    ),
  );
  routes.post("/issues/:number{\\d+}/comments", async (c) =>
    c.json(comment(Number(c.req.param("number")), c.get("login"), (await c.req.json()).body), 201),
  );

  return {
    pulls,
    comments,
    settings,
    nextNumber: () => ++lastNumber,
    comment,
    merge: (number) => merge(numbered(number), "squash", numbered(number).title),
    close: (number) => void Object.assign(numbered(number), { state: "closed", updated_at: time() }),
  };
}
