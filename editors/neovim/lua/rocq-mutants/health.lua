-- :checkhealth rocq-mutants

local M = {}

---@param config vim.lsp.Config
local function check_server(config)
  local program = config.cmd[1]
  if vim.fn.executable(program) == 0 then
    return vim.health.error(program .. ' was not found', {
      'Run `cargo install --locked --path server` in a clone of rocq-mutants.',
      "Or name it: vim.lsp.config('rocq-mutants', { cmd = { '/path/to/rocq-mutants', 'lsp' } })",
    })
  end
  vim.health.ok('the server is ' .. vim.fn.exepath(program))

  local environment = { COQBIN = vim.tbl_get(config, 'init_options', 'coqbin') }
  local doctor = vim.system({ program, 'doctor' }, { text = true, env = environment }):wait()
  local report = doctor.code == 0 and vim.health.ok or vim.health.warn
  report('`rocq-mutants doctor` in ' .. vim.fn.getcwd() .. ':\n' .. vim.trim(doctor.stdout .. doctor.stderr))
end

function M.check()
  vim.health.start('rocq-mutants')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  check_server(vim.lsp.config['rocq-mutants'])
  if not vim.g.filetype_v then
    vim.health.info("Neovim may take a .v file for Verilog or V. To prevent that: vim.g.filetype_v = 'coq'")
  end
end

return M
