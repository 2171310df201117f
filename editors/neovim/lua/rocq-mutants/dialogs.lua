-- What the server shows to the user, and asks of them.

local M = {}

---@param text string
local function fill_diff_window(text)
  vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(text:gsub('\n$', ''), '\n'))
  vim.bo.buftype = 'nofile'
  vim.bo.bufhidden = 'wipe'
  vim.bo.modifiable = false
  -- Not the file type, which would start language servers.
  vim.bo.syntax = 'coq'
  vim.keymap.set('n', 'q', '<Cmd>tabclose<CR>', { buffer = true })
  vim.cmd.diffthis()
end

--- Opens a tab with the original on the left and the mutant on the right.
---@param mutant { original: string, mutated: string, range: lsp.Range }
function M.show_mutant(_, mutant)
  vim.cmd.tabnew()
  fill_diff_window(mutant.original)
  vim.cmd('rightbelow vnew')
  fill_diff_window(mutant.mutated)
  vim.api.nvim_win_set_cursor(0, { mutant.range.start.line + 1, 0 })
end

--- Neovim runs a request's handler in a coroutine, which waits here for an input that may be asynchronous.
---@param question { prompt: string }
---@return string|vim.NIL
function M.ask_reason(_, question)
  local handler = coroutine.running()
  vim.schedule(function()
    vim.ui.input({ prompt = question.prompt .. ' ' }, function(reason)
      coroutine.resume(handler, reason)
    end)
  end)
  return coroutine.yield() or vim.NIL
end

return M
