-- A user's journey through the bundled example, run by `nvim -l` in a copy of it.

local user = dofile(vim.env.PLUGIN .. '/test/user.lua')
local wait_for, text_of, run_action = user.wait_for, user.text_of, user.run_action
local warning_on_false, is_idle = user.warning_on_false, user.is_idle

--- The killed and the total of the lens that is drawn.
local function lens()
  vim.cmd.redraw()
  for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })) do
    local killed, total = vim.inspect(mark[4]):match('"(%d+) of (%d+) mutants killed"')
    if killed then
      return tonumber(killed), tonumber(total)
    end
  end
end

vim.cmd.edit('Order.v')
wait_for('the warning', function()
  return warning_on_false() and is_idle()
end)
local warning = warning_on_false()
assert(warning.source == 'rocq-mutants' and warning.code == 'BFT')
local marked = vim.api.nvim_buf_get_text(0, warning.lnum, warning.col, warning.end_lnum, warning.end_col, {})
assert(marked[1] == 'false', marked[1])
wait_for('the lens', function()
  local killed, total = lens()
  return killed and killed < total
end)
local killed_before = lens()

vim.api.nvim_win_set_cursor(0, { warning.lnum + 1, warning.col })
run_action('Show the mutant where this `false` is `true`')
wait_for('the diff', function()
  return vim.wo.diff and text_of(0):find('eqb (q x) true', 1, true)
end)
vim.cmd.normal('q')

vim.ui.input = function(_, answer)
  answer('just trying')
end
run_action('Skip the BFT mutants')
wait_for('the comment', function()
  return text_of(0):find('  (* mutants: skip BFT just trying *)\n  | x :: rest', 1, true)
end)
vim.cmd('silent undo')
wait_for('the warning to return', warning_on_false)

vim.api.nvim_buf_set_lines(0, -1, -1, true, vim.split(vim.env.MISSING_LEMMA, '\n'))
vim.cmd('silent write')
wait_for('the warning to go', function()
  return not warning_on_false() and is_idle() and (lens() or 0) > killed_before
end)

vim.api.nvim_win_set_cursor(0, { warning.lnum + 1, warning.col })
run_action('Go to the killing lemma `seen_first_blocked`')
wait_for('the jump', function()
  return vim.startswith(vim.api.nvim_get_current_line(), 'Lemma seen_first_blocked')
end)

local has_worked = false
vim.api.nvim_create_autocmd('User', {
  pattern = 'RocqMutantsStatus',
  callback = function(event)
    has_worked = has_worked or event.data.state == 'working'
  end,
})
vim.cmd.RocqMutants('project')
wait_for("the project's analysis", function()
  return has_worked and is_idle()
end)

vim.cmd.checkhealth('rocq-mutants')
wait_for('the health report', function()
  return text_of(0):find('OK `rocq-mutants doctor`', 1, true)
end)
print('journey complete')
