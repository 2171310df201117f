-- A user's journey through the bundled example, run by `nvim -l` in a copy of it.

local user = dofile(vim.env.PLUGIN .. '/test/user.lua')
local wait_for, text_of, run_action = user.wait_for, user.text_of, user.run_action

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

local warning = user.open_the_example()
assert(warning.source == 'rocq-mutants' and warning.code == 'BFT')
local marked = vim.api.nvim_buf_get_text(0, warning.lnum, warning.col, warning.end_lnum, warning.end_col, {})
assert(marked[1] == 'false', marked[1])
wait_for('the lens', function()
  local killed, total = lens()
  return killed and killed < total
end)
local killed_before = lens()

run_action(warning, 'Show the mutant where this `false` is `true`')
wait_for('the diff', function()
  return vim.wo.diff and text_of(0):find('eqb (q x) true', 1, true)
end)
vim.cmd.normal('q')

vim.ui.input = function(_, answer)
  answer('just trying')
end
run_action(warning, 'Skip the BFT mutants')
wait_for('the comment', function()
  return text_of(0):find('  (* mutants: skip BFT just trying *)\n  | x :: rest', 1, true)
end)
vim.cmd('silent undo')
wait_for('the warning to return', user.warning_on_false)

vim.api.nvim_buf_set_lines(0, -1, -1, true, vim.split(vim.env.MISSING_LEMMA, '\n'))
user.save_and_visit_the_killer(warning, 'Lemma', 'seen_first_blocked')
wait_for('the new lens', function()
  return (lens() or 0) > killed_before
end)

local has_worked = false
vim.api.nvim_create_autocmd('User', {
  pattern = 'RocqMutantsStatus',
  callback = function(event)
    has_worked = has_worked or event.data.state == 'working'
  end,
})
for _, subcommand in ipairs({ 'file', 'again', 'project' }) do
  has_worked = false
  vim.cmd.RocqMutants(subcommand)
  wait_for(':RocqMutants ' .. subcommand, function()
    return has_worked and user.is_idle()
  end)
end

local markup = '%{setenv("HAS_RUN", 1)}'
vim.fn.writefile({ "'" .. markup .. "' = 1" }, 'rocq-mutants.toml')
wait_for('the complaint about the settings', function()
  return require('rocq-mutants').status():find('HAS_RUN')
end)
local drawn = vim.api.nvim_eval_statusline("%{%v:lua.require'rocq-mutants'.status()%}", { maxwidth = 1000 }).str
assert(drawn:find('HAS_RUN') and not vim.env.HAS_RUN, drawn)
vim.notify = function(message)
  drawn = message
end
vim.cmd.RocqMutants('status')
assert(drawn:find(markup, 1, true), drawn)
vim.fn.delete('rocq-mutants.toml')
vim.cmd.RocqMutants('cancel')

vim.cmd.checkhealth('rocq-mutants')
wait_for('the health report', function()
  return text_of(0):find('OK `rocq-mutants doctor`', 1, true)
end)
print('journey complete')
