-- Keeps each server's latest status.

local M = {}

---@alias rocq_mutants.Status { state: 'working'|'idle'|'blocked', message: string }

---@type table<integer, rocq_mutants.Status>
local by_client = {}

---@param status rocq_mutants.Status
---@param context lsp.HandlerContext
function M.receive(_, status, context)
  by_client[context.client_id] = status
  vim.api.nvim_exec_autocmds('User', { pattern = 'RocqMutantsStatus', data = status, modeline = false })
  vim.cmd.redrawstatus()
end

--- What the server last said of the current buffer's project, or nothing.
---@return string
function M.message()
  local client = vim.lsp.get_clients({ name = 'rocq-mutants', bufnr = 0 })[1]
  local status = client and by_client[client.id]
  return status and status.message or ''
end

--- The same for a status line. It can quote the user's files, and `%{...}` would run there. Only some
--- status lines undo `%%`, so the sign gives way to its wide twin.
---@return string
function M.text()
  return (M.message():gsub('%s+', ' '):gsub('%%', '％'))
end

return M
