// The tree of files, their definitions and those definitions' live mutants.

import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import type { Definition, FileResults, LiveMutant, Target } from "./protocol";
import { coverage, type Results, score } from "./results";

interface Node extends vscode.TreeItem {
  target: Target;
  children: Node[];
}

const ICONS = {
  covered: new vscode.ThemeIcon("pass", new vscode.ThemeColor("testing.iconPassed")),
  partial: new vscode.ThemeIcon("warning", new vscode.ThemeColor("problemsWarningIcon.foreground")),
  uncovered: new vscode.ThemeIcon("circle-large-outline", new vscode.ThemeColor("testing.iconFailed")),
  unknown: new vscode.ThemeIcon("dash"),
};

export function showTree(results: Results): vscode.Disposable {
  return vscode.window.registerTreeDataProvider<Node>("rocq-mutants.tree", {
    onDidChangeTreeData: results.onDidChange,
    getChildren: (node) => node?.children ?? results.files().map(fileNode),
    getTreeItem: (node) => node,
  });
}

function fileNode({ uri, definitions }: FileResults): Node {
  const worstFirst = [...definitions].sort((one, other) => Math.sign(other.missed) - Math.sign(one.missed));
  return {
    resourceUri: vscode.Uri.parse(uri),
    iconPath: vscode.ThemeIcon.File,
    description: score(definitions),
    contextValue: "file",
    collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    target: { uri },
    children: worstFirst.map((definition) => definitionNode(uri, definition)),
  };
}

function definitionNode(uri: string, definition: Definition): Node {
  const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;
  const kind = coverage(definition) ?? "unknown";
  return {
    label: definition.name,
    description: definition.summary,
    iconPath: ICONS[kind],
    contextValue: "definition",
    collapsibleState: definition.live.length === 0 ? None : kind === "partial" ? Expanded : Collapsed,
    command: reveal(uri, definition.nameRange),
    target: { uri, definition: definition.name },
    children: definition.live.map((mutant) => mutantNode(uri, mutant)),
  };
}

function mutantNode(uri: string, mutant: LiveMutant): Node {
  return {
    label: mutant.change,
    description: `line ${mutant.range.start.line + 1}`,
    tooltip: `Live ${mutant.operator} mutant: ${mutant.change}`,
    iconPath: new vscode.ThemeIcon("bug"),
    contextValue: "mutant",
    command: reveal(uri, mutant.range),
    target: { uri, mutant: mutant.id },
    children: [],
  };
}

function reveal(uri: string, { start, end }: Range): vscode.Command {
  const selection = new vscode.Range(start.line, start.character, end.line, end.character);
  return { title: "Reveal", command: "vscode.open", arguments: [vscode.Uri.parse(uri), { selection }] };
}
