// Shows a mutant side by side with the user's file.

import * as vscode from "vscode";
import type { MutantDiff } from "./protocol";

const SCHEME = "rocq-mutant";

export class Diffs implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private count = 0;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
    }),
    vscode.workspace.onDidCloseTextDocument((document) => this.texts.delete(document.uri.toString())),
  );

  show({ uri, title, mutated, range: { start } }: MutantDiff): void {
    const original = vscode.Uri.parse(uri);
    const mutant = original.with({ scheme: SCHEME, query: String(this.count++) });
    this.texts.set(mutant.toString(), mutated);
    const selection = new vscode.Range(start.line, start.character, start.line, start.character);
    void vscode.commands.executeCommand("vscode.diff", original, mutant, title, { selection });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
