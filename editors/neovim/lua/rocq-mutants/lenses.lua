-- Shows lenses when the server says that they have changed, which Neovim does not do by itself.

local M = {}

---@param lenses lsp.CodeLens[]
---@return string[]
local function sorted_titles(lenses)
  local titles = vim.tbl_map(function(lens)
    return lens.command.title .. (vim.tbl_get(lens.command, 'arguments', 1, 'definition') or '')
  end, lenses)
  table.sort(titles)
  return titles
end

--- Neovim 0.12 draws new lenses only after an edit or when they are switched on, which makes the text jump.
---@param lenses lsp.CodeLens[]?
---@param context lsp.HandlerContext
local function switch_on_again_if_changed(_, lenses, context)
  local drawn = vim.tbl_map(function(entry)
    return entry.lens
  end, vim.lsp.codelens.get({ bufnr = context.bufnr, client_id = context.client_id }))
  if not vim.deep_equal(sorted_titles(drawn), sorted_titles(lenses or {})) then
    vim.lsp.codelens.enable(false, { bufnr = context.bufnr })
    vim.lsp.codelens.enable(true, { bufnr = context.bufnr })
  end
end

--- On 0.11, `vim.lsp.codelens.refresh` would do nothing while the user's main server is slow to answer.
---@param client vim.lsp.Client
---@param buffer integer
local function refresh_buffer(client, buffer)
  local show = vim.lsp.codelens.enable and switch_on_again_if_changed or vim.lsp.codelens.on_codelens
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  client:request('textDocument/codeLens', params, show, buffer)
end

---@param context lsp.HandlerContext
function M.refresh(_, _, context)
  local client = vim.lsp.get_client_by_id(context.client_id)
  if client and vim.g.rocq_mutants_lenses ~= false then
    for buffer in pairs(client.attached_buffers) do
      refresh_buffer(client, buffer)
    end
  end
  return vim.NIL
end

return M
