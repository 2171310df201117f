// The server's additions to the protocol, which docs/editors.md describes.

import { NotificationType, type Range, RequestType } from "vscode-languageclient/node";

export interface Status {
  state: "working" | "idle" | "blocked";
  message: string;
}

export interface FileResults {
  uri: string;
  definitions: Definition[];
}

export interface Definition {
  name: string;
  nameRange: Range;
  summary: string;
  detected: number;
  missed: number;
  pending: number;
  live: LiveMutant[];
}

export interface LiveMutant {
  id: string;
  operator: string;
  range: Range;
  change: string;
}

export interface MutantDiff {
  uri: string;
  title: string;
  mutated: string;
  range: Range;
}

/** The one argument of the server's commands. */
export interface Target {
  uri?: string;
  definition?: string;
  mutant?: string;
}

export const additions = { rocqMutants: { showMutant: true, askReason: true, results: true } };

export const status = new NotificationType<Status>("rocq-mutants/status");
export const results = new NotificationType<FileResults>("rocq-mutants/results");
export const showMutant = new NotificationType<MutantDiff>("rocq-mutants/showMutant");
export const askReason = new RequestType<{ prompt: string }, string | null, void>("rocq-mutants/askReason");
