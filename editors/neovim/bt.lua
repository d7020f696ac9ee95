-- For Neovim 0.11 or later. Copy it to ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { bt = 'bt' } })
vim.lsp.config('bt', { cmd = { 'bt', 'lsp' }, filetypes = { 'bt' }, root_markers = { '.git', 'bt-dictionary.json' } })
vim.lsp.enable('bt')
-- Trees are made of Rust's tokens, so its colours serve. Neovim sets the syntax itself after this event.
vim.api.nvim_create_autocmd('FileType', { pattern = 'bt', callback = vim.schedule_wrap(function(event)
  vim.bo[event.buf].syntax, vim.bo[event.buf].commentstring = 'rust', '// %s'
end) })
