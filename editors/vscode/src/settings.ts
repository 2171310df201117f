// Reads the user's settings, and finds the programs that they lead to.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { contributes } from "../package.json";

export const SECTION = "rocq-mutants";

export function findServer(): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), path.join(homedir(), ".cargo", "bin")];
  const chosen = setting(`${SECTION}.path`);
  const candidates = chosen ? [chosen] : folders.map((folder) => path.join(folder, "rocq-mutants"));
  return candidates.find(isInstalled);
}

/** Our own setting, or else the folder from which the user's main Coq extension takes its tools. */
export function findCoq(): string | undefined {
  const servers = ["vsrocq.path", "vscoq.path", "coq-lsp.path"].map((key) => path.dirname(setting(key)));
  const holdsCoq = (folder: string): boolean => ["rocq", "coqc"].some((name) => isInstalled(path.join(folder, name)));
  return setting(`${SECTION}.coqbin`) || [...servers, setting("coqtop.binPath")].find(holdsCoq);
}

/** Only what the user has set: a default here must not override the project's rocq-mutants.toml. */
export function overrides(scope: vscode.Uri | undefined): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration(undefined, scope);
  const keys = Object.keys(contributes.configuration.find((group) => group.id === "project")?.properties ?? {});
  return Object.fromEntries(
    keys.map((key) => {
      const values = configuration.inspect(key);
      const isSet = (values?.workspaceFolderValue ?? values?.workspaceValue ?? values?.globalValue) !== undefined;
      return [key.slice(SECTION.length + 1), isSet ? configuration.get(key) : null];
    }),
  );
}

function setting(key: string): string {
  const value = vscode.workspace.getConfiguration().get(key);
  return typeof value === "string" ? value.replace(/^~(?=\/)/, homedir()) : "";
}

/** A relative path would let a project supply the program. */
function isInstalled(program: string): boolean {
  return path.isAbsolute(program) && existsSync(program);
}
