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

function M.is_idle()
  return require('rocq-mutants').status():match('mutants killed')
end

--- Returns the warning.
function M.open_the_example()
  vim.cmd.edit('Order.v')
  M.wait_for('the warning', function()
    return M.warning_on_false() and M.is_idle()
  end)
  return M.warning_on_false()
end

function M.run_action(warning, start_of_title)
  vim.api.nvim_win_set_cursor(0, { warning.lnum + 1, warning.col })
  vim.ui.select = function(items, _, choose)
    choose(assert(vim.iter(items):find(function(item)
      return vim.startswith(item.action.title, start_of_title)
    end)))
  end
  vim.cmd.RocqMutants()
end

function M.save_and_visit_the_killer(warning, keyword, name)
  vim.cmd('silent write')
  M.wait_for('the warning to go', function()
    return not M.warning_on_false() and M.is_idle()
  end)
  M.run_action(warning, 'Go to the killing lemma `' .. name)
  M.wait_for('the jump', function()
    return vim.startswith(vim.api.nvim_get_current_line(), keyword .. ' ' .. name)
  end)
end

return M
