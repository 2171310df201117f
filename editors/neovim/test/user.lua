-- What a user sees and does in the bundled example.

local M = {}

function M.wait_for(what, has_happened)
  assert(vim.wait(90000, has_happened, 50), 'waited in vain for ' .. what)
end

function M.text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n')
end

local function warnings()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })
end

function M.warning_on_false()
  return vim.iter(warnings()):find(function(warning)
    return vim.startswith(warning.message, 'every proof still passes if this `false` is `true`')
  end)
end

function M.run_action(start_of_title)
  vim.ui.select = function(items, _, choose)
    choose(assert(vim.iter(items):find(function(item)
      return vim.startswith(item.action.title, start_of_title)
    end)))
  end
  vim.cmd.RocqMutants()
end

function M.is_idle()
  return require('rocq-mutants').status():match('mutants killed')
end

return M
