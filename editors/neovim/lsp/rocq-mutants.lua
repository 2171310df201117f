-- The server's configuration. `vim.lsp.config('rocq-mutants', { ... })` overrides any of it.

local lenses = require('rocq-mutants.lenses')

---@type vim.lsp.Config
return {
  cmd = { 'rocq-mutants', 'lsp' },
  filetypes = { 'coq', 'rocq' },
  root_markers = { '_RocqProject', '_CoqProject', 'dune-project', 'rocq-mutants.toml', '.git' },
  capabilities = {
    workspace = { codeLens = { refreshSupport = true } },
    experimental = { rocqMutants = { showMutant = true, askReason = true } },
  },
  handlers = {
    ['rocq-mutants/status'] = require('rocq-mutants.status').receive,
    ['rocq-mutants/showMutant'] = require('rocq-mutants.dialogs').show_mutant,
    ['rocq-mutants/askReason'] = require('rocq-mutants.dialogs').ask_reason,
    ['workspace/codeLens/refresh'] = lenses.refresh,
  },
}
