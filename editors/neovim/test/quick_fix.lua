-- From a warning to its fix, run by `nvim -l` in a copy of `tests/cases/weak-spec`.

local user = dofile(vim.env.PLUGIN .. '/test/user.lua')
local wait_for, text_of, run_action = user.wait_for, user.text_of, user.run_action
local warning_on_false, is_idle = user.warning_on_false, user.is_idle

vim.cmd.edit('Order.v')
wait_for('the warning', function()
  return warning_on_false() and is_idle()
end)
local warning = warning_on_false()
local list = warning.message:match('on `seen_first .* (%b[])` the definition gives `%a+`, the mutant `%a+`')
assert(list and #vim.split(list, ';') <= 2, warning.message)

vim.api.nvim_win_set_cursor(0, { warning.lnum + 1, warning.col })
run_action('Add `Example seen_first_example')
wait_for('the example', function()
  local example = '  end%.\n\nExample seen_first_example%d* : seen_first [^\n]*\nProof%. reflexivity%. Qed%.\n\n'
  return text_of(0):find(example)
end)
vim.cmd('silent write')
wait_for('the warning to go', function()
  return not warning_on_false() and is_idle()
end)

vim.api.nvim_win_set_cursor(0, { warning.lnum + 1, warning.col })
run_action('Go to the killing lemma `seen_first_example')
wait_for('the jump', function()
  return vim.startswith(vim.api.nvim_get_current_line(), 'Example seen_first_example')
end)
print('journey complete')
