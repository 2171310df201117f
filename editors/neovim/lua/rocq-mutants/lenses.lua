-- Shows lenses when the server says that they have changed, which Neovim does not do by itself.

local M = {}

---@param client vim.lsp.Client
---@param buffer integer
local function refresh_buffer(client, buffer)
  if vim.lsp.codelens.enable then
    -- Neovim 0.12 asks for lenses when they are switched on.
    vim.lsp.codelens.enable(false, { bufnr = buffer })
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  else
    -- `vim.lsp.codelens.refresh` would do nothing while the user's main server is slow to answer.
    local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
    client:request('textDocument/codeLens', params, vim.lsp.codelens.on_codelens, buffer)
  end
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
