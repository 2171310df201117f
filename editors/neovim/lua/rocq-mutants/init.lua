-- The subcommands of :RocqMutants, and the text for a status line.

local status = require('rocq-mutants.status')

local M = {}

M.status = status.text

---@param verb string
---@return fun(client: vim.lsp.Client)
local function on_file(verb)
  return function(client)
    local target = { uri = vim.uri_from_bufnr(0) }
    client:exec_cmd({ title = verb, command = 'rocq-mutants.' .. verb, arguments = { target } }, { bufnr = 0 })
  end
end

---@type table<string, fun(client: vim.lsp.Client)>
local subcommands = {
  actions = function()
    vim.lsp.buf.code_action({
      filter = function(action)
        return type(action.command) == 'table' and vim.startswith(action.command.command, 'rocq-mutants.')
      end,
    })
  end,
  again = on_file('checkAgain'),
  cancel = on_file('cancel'),
  file = on_file('analyseFile'),
  project = on_file('analyseProject'),
  status = function()
    vim.notify(status.message())
  end,
}

---@param name string The empty name means `actions`.
function M.run(name)
  local subcommand = subcommands[name == '' and 'actions' or name]
  local client = vim.lsp.get_clients({ name = 'rocq-mutants', bufnr = 0 })[1]
  if not subcommand then
    vim.notify('RocqMutants takes one of: ' .. table.concat(M.complete(''), ', '), vim.log.levels.ERROR)
  elseif not client then
    vim.notify('rocq-mutants does not run in this buffer: see :checkhealth rocq-mutants', vim.log.levels.ERROR)
  else
    subcommand(client)
  end
end

---@param start string
---@return string[]
function M.complete(start)
  local names = vim.tbl_filter(function(name)
    return vim.startswith(name, start)
  end, vim.tbl_keys(subcommands))
  table.sort(names)
  return names
end

return M
