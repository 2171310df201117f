// The server's latest results, which the tree, the gutter and the status bar show.

import * as vscode from "vscode";
import type { Definition, FileResults } from "./protocol";

export type Coverage = "covered" | "partial" | "uncovered";

export class Results {
  private readonly byFile = new Map<string, Definition[]>();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  update({ uri, definitions }: FileResults): void {
    const key = vscode.Uri.parse(uri).toString();
    if (definitions.length > 0) {
      this.byFile.set(key, definitions);
    } else {
      this.byFile.delete(key);
    }
    this.changed.fire();
  }

  clear(): void {
    this.byFile.clear();
    this.changed.fire();
  }

  files(): FileResults[] {
    const files = [...this.byFile].map(([uri, definitions]) => ({ uri, definitions }));
    return files.sort((one, other) => one.uri.localeCompare(other.uri));
  }

  of(uri: vscode.Uri): Definition[] {
    return this.byFile.get(uri.toString()) ?? [];
  }
}

/** Undefined while mutants are pending, and if none counts. */
export function coverage({ detected, missed, pending }: Definition): Coverage | undefined {
  if (pending > 0 || detected + missed === 0) {
    return undefined;
  }
  return missed === 0 ? "covered" : detected === 0 ? "uncovered" : "partial";
}

/** Rounded down, so that 100% means that no mutant lives. */
export function score(definitions: Definition[]): string | undefined {
  const detected = definitions.reduce((sum, definition) => sum + definition.detected, 0);
  const total = definitions.reduce((sum, definition) => sum + definition.missed, detected);
  return total > 0 ? `${Math.floor((100 * detected) / total)}%` : undefined;
}
