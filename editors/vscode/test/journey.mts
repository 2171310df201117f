// A user's journeys through the bundled example. tests/tests/editors provides a copy of it, and the environment.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { type Session, withCodeServer } from "./codeServer.mts";

const WARNING = "every proof still passes if this `false` is `true`";

const session: Session = {
  folder: variable("PROJECT"),
  file: "Order.v",
  settings: { "rocq-mutants.path": variable("SERVER") },
  hasMainExtension: true,
  isTrusted: true,
};

const journeys: Record<string, () => Promise<void>> = {
  lemma: () => withCodeServer(session, (page) => addTheMissingLemma(page).then(() => seeMarkupStayText(page))),
  untrusted: () => withCodeServer({ ...session, isTrusted: false }, seeNothingRun),
  missing: () =>
    withCodeServer(
      { ...session, settings: { "rocq-mutants.path": "/no/such/file" }, hasMainExtension: false },
      (page) => page.locator(".notification-toast", { hasText: "cargo install" }).waitFor(),
    ),
};

async function addTheMissingLemma(page: Page): Promise<void> {
  const lens = page.locator(".codelens-decoration a", { hasText: /^\d+ of \d+ mutants killed$/ });
  const treeRow = page.locator(".monaco-list-row", { hasText: "false → true" });
  await page.locator(".squiggly-warning").first().waitFor();
  await lens.waitFor();
  await page.locator(".statusbar-item:has(.codicon-beaker)", { hasText: /Spec coverage \d+%/ }).waitFor();
  await page.locator(".statusbar-item", { hasText: /^\s*Coq\s*$/ }).waitFor();
  await gutterMark(page, "partial");
  const warningsBefore = await page.locator(".squiggly-warning").count();
  const lensBefore = await lens.innerText();

  await page.locator(".pane-header.expanded").first().click();
  await page.locator(".statusbar-item", { hasText: "Spec coverage" }).click();
  // The witnesses arrive after the verdicts.
  await eventually(async () => {
    await hoverOver(page, page.locator(".monaco-list-row", { hasText: "→ p x" }));
    await page.locator(".monaco-hover", { hasText: "the definition gives" }).waitFor({ timeout: 3000 });
  });
  await page.locator(".monaco-hover", { hasText: "Quick Fix" }).waitFor();
  await page.mouse.move(900, 480);
  await page.screenshot({ path: process.env.SCREENSHOT ?? "dist/screenshot.png" });
  await hoverOver(page, treeRow);
  await page.locator(".monaco-hover", { hasText: WARNING }).waitFor();
  await page.keyboard.press("Escape");

  await page.keyboard.press("Control+.");
  const focused = page.locator(".action-widget .monaco-list-row.focused");
  await focused.waitFor();
  await eventually(async () => {
    if (!(await focused.innerText()).includes("Show the mutant where")) {
      await page.keyboard.press("ArrowDown");
      assert.fail("another action has the focus");
    }
  });
  await page.keyboard.press("Enter");
  await page.locator(".monaco-diff-editor .editor.modified .view-line", { hasText: /\(q\sx\)\strue/ }).waitFor();
  await page.locator(".tab.active .codicon-close").click();

  await lens.click();
  await pick(page, "Skip the BFT mutants").click();
  await page.locator(".quick-input-message", { hasText: "Why" }).waitFor();
  await page.keyboard.type("just trying\n");
  await page.locator(".view-line", { hasText: /mutants:\sskip\sBFT\sjust\strying/ }).waitFor();
  await page.locator(".squiggly-warning").first().waitFor({ state: "detached" });
  await page.keyboard.press("Control+Z");
  await lens.waitFor();

  await page.keyboard.press("Control+End");
  await page.keyboard.insertText(variable("MISSING_LEMMA"));
  await page.keyboard.press("Control+S");
  await page.keyboard.press("Control+Home");
  await lens.filter({ hasNotText: lensBefore }).waitFor();
  await treeRow.waitFor({ state: "detached" });
  await page.waitForFunction(
    (before) => document.querySelectorAll(".squiggly-warning").length < before,
    warningsBefore,
  );
  assert.match(readFileSync(`${session.folder}/Order.v`, "utf8"), /seen_first_blocked/);

  await lens.click();
  await pick(page, "Go to the killing lemma `seen_first_blocked`").click();
  await page.locator(".statusbar-item", { hasText: `(${"seen_first_blocked".length} selected)` }).waitFor();
}

async function seeMarkupStayText(page: Page): Promise<void> {
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("(* mutants: $(zap) *) Conjecture odd : True.\n");
  await page.keyboard.press("Control+S");
  await page.locator(".codelens-decoration", { hasText: "`$(zap)` is none of" }).waitFor();

  writeFileSync(`${session.folder}/rocq-mutants.toml`, '"[run](command:workbench.action.quit)" = 1\n');
  const warning = page.locator(".notification-list-item-message", { hasText: "[run]" }).first();
  await warning.waitFor();
  assert.equal(await warning.locator("a").count(), 0);
}

async function hoverOver(page: Page, treeRow: Locator): Promise<void> {
  await page.keyboard.press("Escape");
  await treeRow.click();
  await page.locator(".selected-text").first().waitFor();
  for (const keys of ["Control+1", "ArrowLeft", "Control+K", "Control+I"]) {
    await page.keyboard.press(keys);
  }
}

async function eventually(step: () => Promise<void>, tries = 30): Promise<void> {
  await step().catch((error: unknown) => {
    if (tries === 1) {
      throw error;
    }
    return eventually(step, tries - 1);
  });
}

async function seeNothingRun(page: Page): Promise<void> {
  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
  await page.locator(".view-line", { hasText: "Fixpoint" }).waitFor();
  await page.waitForTimeout(4000);
  assert.equal(await page.locator(".statusbar-item", { hasText: "Spec coverage" }).count(), 0);
  assert.ok(!existsSync(variable("ROCQ_MUTANTS_CACHE")), "the server has run");

  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await page
    .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust/ })
    .first()
    .click();
  await page.locator(".statusbar-item", { hasText: "Spec coverage" }).waitFor();
}

async function gutterMark(page: Page, kind: string): Promise<void> {
  await page.waitForFunction((file) => {
    const marks = [...document.querySelectorAll(".glyph-margin-widgets > div")];
    return marks.some((mark) => getComputedStyle(mark).backgroundImage.includes(file));
  }, `${kind}.svg`);
}

function pick(page: Page, title: string): Locator {
  return page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first();
}

function variable(name: string): string {
  const value = process.env[name];
  assert.ok(value, `$${name} is not set`);
  return value;
}

const journey = journeys[process.argv[2] ?? ""];
assert.ok(journey, `name one of: ${Object.keys(journeys).join(", ")}`);
await journey();
console.log("journey complete");
