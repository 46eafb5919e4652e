import { matchPath } from "react-router";
import { cache, readOf } from "../data/reads.ts";
import { PAGES } from "../pages.ts";
import { loadMarkdown } from "../ui/markdown.tsx";

/**
 * Gets, all at once, what the first render needs in order to draw a page as it will stay: its script, the person's
 * rights, and a task's own record with the parser of its story. It never rejects, since the page itself tells of
 * what has failed.
 */
export function prepare(pathname: string): Promise<unknown> {
  const taskId = matchPath("/tasks/:id", pathname)?.params.id?.toUpperCase();
  return Promise.all([
    PAGES.find(({ path }) => matchPath(path, pathname))?.View.load(),
    cache.prefetchQuery(readOf("getMe", {})),
    cache.prefetchQuery(readOf("getWorkspaceOverview", {})),
    taskId && loadMarkdown(),
    taskId && cache.prefetchQuery(readOf("getTasks", { ids: [taskId] })),
    taskId && cache.prefetchQuery(readOf("listInbox", { taskId })),
  ]);
}
