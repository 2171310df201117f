// Configures the language client, and gives the server's questions the editor's own dialogs.

import * as vscode from "vscode";
import {
  type ClientCapabilities,
  LanguageClient,
  type LanguageClientOptions,
  RevealOutputChannelOn,
  ShowMessageNotification,
  ShowMessageRequest,
} from "vscode-languageclient/node";
import { withoutIcons, withoutLinks } from "./plainText";
import * as protocol from "./protocol";
import { findCoq, overrides, SECTION } from "./settings";

/** We contribute no language: that would take the files away from VsRocq. */
export const selector = ["coq", "rocq", "plaintext"].map((language) => ({
  scheme: "file",
  language,
  pattern: "**/*.v",
}));

export function createClient(server: string, outputChannel: vscode.LogOutputChannel): LanguageClient {
  const options: LanguageClientOptions = {
    documentSelector: selector,
    initializationOptions: { coqbin: findCoq() },
    outputChannel,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    middleware: {
      workspace: {
        configuration: ({ items }) =>
          items.map(({ scopeUri }) => overrides(scopeUri ? vscode.Uri.parse(scopeUri) : undefined)),
      },
      executeCommand: (command, [argument], next) =>
        Promise.resolve<unknown>(next(command, [targetOf(argument)])).catch((error: Error) => {
          throw new Error(withoutLinks(error.message));
        }),
      provideCodeLenses: async (document, token, next) =>
        (await next(document, token))?.map(
          ({ range, command }) =>
            new vscode.CodeLens(range, command && { ...command, title: withoutIcons(command.title) }),
        ),
      // The library goes on with the same object, whatever `next` is given.
      handleWorkDoneProgress: (token, progress, next) => {
        progress.message &&= withoutIcons(withoutLinks(progress.message));
        next(token, progress);
      },
    },
  };
  const client = new LanguageClient(SECTION, "Rocq Mutants", { command: server, args: ["lsp"] }, options);
  client.registerFeature({
    fillClientCapabilities: (capabilities: ClientCapabilities) => (capabilities.experimental = protocol.additions),
    initialize: () => {},
    getState: () => ({ kind: "static" }),
    clear: () => {},
  });
  client.onRequest(protocol.askReason, async ({ prompt }) => (await vscode.window.showInputBox({ prompt })) ?? null);
  client.onRequest(ShowMessageRequest.type, async ({ message, actions = [] }) => {
    const items = actions.map((action) => ({ label: withoutIcons(action.title), action }));
    return (await vscode.window.showQuickPick(items, { placeHolder: message }))?.action ?? null;
  });
  client.onNotification(ShowMessageNotification.type, ({ message }) => {
    void vscode.window.showWarningMessage(withoutLinks(message));
  });
  return client;
}

/** A command comes with its target from the server, with a node from the tree, and with nothing from the palette. */
function targetOf(argument: unknown): protocol.Target {
  if (argument) {
    return (argument as { target?: protocol.Target }).target ?? argument;
  }
  const document = vscode.window.activeTextEditor?.document;
  return document && vscode.languages.match(selector, document) ? { uri: document.uri.toString() } : {};
}
