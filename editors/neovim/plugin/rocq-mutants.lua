-- Starts the server for Coq files, and defines :RocqMutants.

if vim.g.loaded_rocq_mutants or vim.fn.has('nvim-0.11') == 0 then
  return
end
vim.g.loaded_rocq_mutants = true

vim.lsp.enable('rocq-mutants')

vim.api.nvim_create_user_command('RocqMutants', function(command)
  require('rocq-mutants').run(command.args)
end, {
  nargs = '?',
  desc = 'Act on the mutants of this definition, file or project',
  complete = function(start)
    return require('rocq-mutants').complete(start)
  end,
})
