import assert from "node:assert/strict"
import { readFileSync } from "node:fs"
import { test } from "node:test"
import { join, split, stepAt } from "../../genlab/ui/static/lecture/draft.js"

const TEXT = readFileSync(new URL("../lectures/version1.md", import.meta.url), "utf8")

test("a file goes through the editor unchanged, but for its line endings", () => {
  assert.equal(split(TEXT).steps.length, 4)
  assert.equal(join(split(TEXT.replaceAll("\n", "\r\n"))), TEXT)
})

test("a line is traced to its step", () => {
  let step = -1
  for (const [at, line] of TEXT.trimEnd().split("\n").entries()) {
    if (line.startsWith("## ")) step++
    assert.equal(stepAt(split(TEXT), at + 1), step)
  }
})
