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

--- One line on the current buffer's project, or nothing.
---@return string
function M.text()
  local client = vim.lsp.get_clients({ name = 'rocq-mutants', bufnr = 0 })[1]
  local status = client and by_client[client.id]
  return status and (status.message:gsub('%s+', ' ')) or ''
end

return M
