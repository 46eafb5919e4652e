import { expect, test } from "vitest";
import { onlyRead } from "./calls.ts";

const passes = (title: string) => onlyRead({ toolCallId: "1", kind: "execute", title });

test.each([
  "env | sort",
  "git --no-pager -C src log -3",
  "echo '$(touch x)'",
  "git status [current working directory /work] (Check the state)",
  "ls [in src] (List files)",
])("an agent that asks may run %s unasked", (command) => {
  expect(passes(command)).toBe(true);
});

test.each([
  "env rm -rf x",
  "git push origin branch",
  "git commit -m show",
  "git -C log push",
  'echo "$(touch x)"',
  'echo "`touch x`"',
  "echo $(touch x)",
  "cat a > b",
  "touch x [in src] (ls)",
  "",
])("an agent that asks would have asked about %j", (command) => {
  expect(passes(command)).toBe(false);
});
