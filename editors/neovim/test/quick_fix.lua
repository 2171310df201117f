-- From a warning to its fix, run by `nvim -l` in a copy of `tests/cases/weak-spec`.

local user = dofile(vim.env.PLUGIN .. '/test/user.lua')
local wait_for, text_of, run_action = user.wait_for, user.text_of, user.run_action

local warning = user.open_the_example()
local list = warning.message:match('on `seen_first .* (%b[])` the definition gives `%a+`, the mutant `%a+`')
assert(list and #vim.split(list, ';') <= 2, warning.message)

run_action(warning, 'Add `Example seen_first_example')
wait_for('the example', function()
  local example = '  end%.\n\nExample seen_first_example%d* : seen_first [^\n]*\nProof%. reflexivity%. Qed%.\n\n'
  return text_of(0):find(example)
end)
user.save_and_visit_the_killer(warning, 'Example', 'seen_first_example')
print('journey complete')
