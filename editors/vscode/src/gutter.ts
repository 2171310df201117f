// A mark beside each definition: all of its mutants killed, some, or none.

import * as vscode from "vscode";
import { coverage, type Results } from "./results";
import { SECTION } from "./settings";

export function markGutters(results: Results, extension: vscode.Uri): vscode.Disposable {
  const marks = (["covered", "partial", "uncovered"] as const).map((kind) => ({
    kind,
    style: vscode.window.createTextEditorDecorationType({
      gutterIconPath: vscode.Uri.joinPath(extension, "media", `${kind}.svg`),
      gutterIconSize: "contain",
    }),
  }));

  function render(): void {
    const isOn = vscode.workspace.getConfiguration(SECTION).get("gutter");
    for (const editor of vscode.window.visibleTextEditors) {
      const definitions = isOn ? results.of(editor.document.uri) : [];
      for (const { kind, style } of marks) {
        const lines = definitions.filter((one) => coverage(one) === kind).map((one) => one.nameRange.start.line);
        editor.setDecorations(
          style,
          lines.map((line) => new vscode.Range(line, 0, line, 0)),
        );
      }
    }
  }

  return vscode.Disposable.from(
    results.onDidChange(render),
    vscode.window.onDidChangeVisibleTextEditors(render),
    vscode.workspace.onDidChangeConfiguration(render),
    ...marks.map((mark) => mark.style),
  );
}
