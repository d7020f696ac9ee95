-- For Neovim 0.11 or later. Copy it to ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { bt = 'bt' } })
vim.lsp.config('bt', { cmd = { 'bt', 'lsp' }, filetypes = { 'bt' }, root_markers = { '.git', 'bt-dictionary.json' } })
vim.lsp.enable('bt')
-- Trees are made of Rust's tokens, so its colours serve. Neovim sets the syntax itself after this event.
vim.api.nvim_create_autocmd('FileType', { pattern = 'bt', callback = vim.schedule_wrap(function(event)
  -- A preview's buffer may have gone by now.
  if not vim.api.nvim_buf_is_valid(event.buf) then return end
  vim.bo[event.buf].syntax = 'rust'
  vim.bo[event.buf].commentstring = '// %s'
end) })
