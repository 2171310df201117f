// Starts the server when the first Coq file is opened, and connects it to the views.

import * as vscode from "vscode";
import { type LanguageClient, State } from "vscode-languageclient/node";
import { createClient, selector } from "./client";
import { Diffs } from "./diffs";
import { markGutters } from "./gutter";
import * as protocol from "./protocol";
import { Results } from "./results";
import { findServer, SECTION } from "./settings";
import { StatusBar } from "./statusBar";
import { showTree } from "./tree";

let client: LanguageClient | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const results = new Results();
  const statusBar = new StatusBar(results);
  const diffs = new Diffs();
  const log = vscode.window.createOutputChannel("Rocq Mutants", { log: true });
  let launch: Promise<void> | undefined;

  async function start(): Promise<void> {
    await deactivate();
    const server = findServer();
    if (!server) {
      return void explainMissingServer();
    }
    client = createClient(server, log);
    client.onNotification(protocol.status, (status) => statusBar.update(status));
    client.onNotification(protocol.results, (file) => results.update(file));
    client.onNotification(protocol.showMutant, (mutant) => diffs.show(mutant));
    client.onDidChangeState(({ newState }) => {
      results.clear();
      statusBar.update(undefined);
      void vscode.commands.executeCommand("setContext", "rocq-mutants.running", newState === State.Running);
    });
    await client.start();
  }

  function restart(): void {
    // The client has already shown why a start failed.
    launch = Promise.resolve(launch)
      .then(start)
      .catch((error) => log.error(String(error)));
  }

  function startIfNeeded(document: vscode.TextDocument): void {
    if (!launch && vscode.languages.match(selector, document)) {
      restart();
    }
  }

  context.subscriptions.push(
    log,
    statusBar,
    diffs,
    showTree(results),
    markGutters(results, context.extensionUri),
    vscode.commands.registerCommand("rocq-mutants.restart", restart),
    vscode.workspace.onDidOpenTextDocument(startIfNeeded),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (launch && ["path", "coqbin"].some((key) => event.affectsConfiguration(`${SECTION}.${key}`))) {
        restart();
      }
    }),
  );
  vscode.workspace.textDocuments.forEach(startIfNeeded);
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.needsStop()) {
    await stopping.dispose();
  }
}

async function explainMissingServer(): Promise<void> {
  const message =
    "The rocq-mutants binary was not found. Run `cargo install --locked --path server` in a clone of " +
    "rocq-mutants, or set its path.";
  const choice = await vscode.window.showWarningMessage(message, "Set Path", "Try Again");
  if (choice === "Set Path") {
    await vscode.commands.executeCommand("workbench.action.openSettings", `${SECTION}.path`);
  } else if (choice === "Try Again") {
    await vscode.commands.executeCommand("rocq-mutants.restart");
  }
}
