// Runs the packaged extension in code-server, and opens that in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { chromium, type Page } from "playwright-core";

export interface Session {
  folder: string;
  file: string;
  settings: Record<string, unknown>;
  /** Whether an extension that owns the language `coq` is installed too. Without one, the file is plain text. */
  hasMainExtension: boolean;
  isTrusted: boolean;
}

const ENVIRONMENT = path.resolve("../../.tools/code-server");
const NODE = path.join(ENVIRONMENT, "bin/node");
const ENTRY = path.join(ENVIRONMENT, "share/code-server/out/node/entry.js");
const QUIET_WORKBENCH = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "breadcrumbs.enabled": false,
  "editor.hover.above": false,
  "editor.occurrencesHighlight": "off",
  "editor.minimap.enabled": false,
  "editor.autoClosingBrackets": "never",
  "editor.autoIndent": "none",
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
};

export async function withCodeServer(session: Session, use: (page: Page) => Promise<void>): Promise<void> {
  const home = mkdtempSync(path.join(tmpdir(), "code-server-"));
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: home, XDG_DATA_HOME: home };
  const program = [ENTRY, "--user-data-dir", home, "--extensions-dir", path.join(home, "extensions")];
  if (session.hasMainExtension) {
    cpSync("test/coq-language", path.join(home, "extensions/test.coq-language-0.0.0"), { recursive: true });
  }
  execFileSync(NODE, [...program, "--install-extension", "rocq-mutants.vsix"], { env });
  for (const [scope, settings] of Object.entries({ User: QUIET_WORKBENCH, Machine: session.settings })) {
    mkdirSync(path.join(home, scope), { recursive: true });
    writeFileSync(path.join(home, scope, "settings.json"), JSON.stringify(settings));
  }

  const options = "--bind-addr 127.0.0.1:0 --auth none --disable-proxy --disable-telemetry --disable-update-check";
  const trust = session.isTrusted ? ["--disable-workspace-trust"] : [];
  const server = spawn(NODE, [...program, ...options.split(" "), ...trust], { env, detached: true });
  const browser = await chromium.launch({ executablePath: onPath("chromium") });
  try {
    const url = await addressOf(server.stdout);
    url.searchParams.set("folder", session.folder);
    const file = `vscode-remote://${url.host}${path.join(session.folder, session.file)}`;
    url.searchParams.set("payload", JSON.stringify([["openFile", file]]));
    const page = await browser.newPage({ viewport: { width: 1180, height: 460 }, deviceScaleFactor: 1.5 });
    page.setDefaultTimeout(90_000);
    await page.goto(url.href.replaceAll("+", "%20"));
    await use(page).catch(async (error: unknown) => {
      await page.screenshot({ path: "dist/failure.png" });
      throw error;
    });
  } finally {
    await browser.close();
    if (server.pid !== undefined) {
      process.kill(-server.pid, "SIGKILL");
    }
    rmSync(home, { recursive: true, maxRetries: 5 });
  }
}

async function addressOf(log: NodeJS.ReadableStream): Promise<URL> {
  for await (const line of createInterface(log)) {
    const address = /listening on (http\S+)/.exec(line)?.[1];
    if (address) {
      return new URL(address);
    }
  }
  throw new Error("code-server did not start");
}

function onPath(name: string): string {
  const found = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find(existsSync);
  if (!found) {
    throw new Error(`${name} is not on the PATH: run editors/setup`);
  }
  return found;
}
