// The spec-coverage score of the analysed files, and what the server is doing.

import * as vscode from "vscode";
import type { Status } from "./protocol";
import { type Results, score } from "./results";

const ICONS = { working: "sync~spin", idle: "beaker", blocked: "warning" };

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("score", vscode.StatusBarAlignment.Left);
  private status: Status | undefined;

  constructor(private readonly results: Results) {
    this.item.name = "Spec Coverage";
    results.onDidChange(() => this.render());
  }

  update(status: Status | undefined): void {
    this.status = status;
    void vscode.commands.executeCommand("setContext", "rocq-mutants.working", status?.state === "working");
    this.render();
  }

  dispose(): void {
    this.item.dispose();
  }

  private render(): void {
    if (!this.status) {
      return this.item.hide();
    }
    const { state, message } = this.status;
    const percentage = score(this.results.files().flatMap((file) => file.definitions));
    this.item.text = `$(${ICONS[state]}) Spec coverage ${percentage ?? (state === "blocked" ? "blocked" : "–")}`;
    this.item.tooltip = state === "working" ? `${message}; click to cancel` : message;
    this.item.command = state === "working" ? "rocq-mutants.cancel" : "rocq-mutants.tree.focus";
    this.item.backgroundColor =
      state === "blocked" ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    this.item.show();
  }
}
