-- A designer's session in headless Neovim, set up by editors/neovim/bt.lua alone. `bt` must be on PATH.

local folder = vim.fn.tempname() .. ' 树 #1'
vim.fn.mkdir(folder, 'p')

local function write(name, text) vim.fn.writefile(vim.split(text, '\n'), folder .. '/' .. name) end
local function lines(buffer) return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), '\n') end
local function type_in(text) vim.api.nvim_buf_set_lines(0, 0, -1, true, vim.split(text, '\n')) end

-- Waits for `actual()` to give `wanted`.
local function expect(what, wanted, actual)
  if not vim.wait(30000, function() return vim.deep_equal(actual(), wanted) end, 10) then
    error(('%s: wanted %s, got %s'):format(what, vim.inspect(wanted), vim.inspect(actual())))
  end
  io.write('ok  ', what, '\n')
end

-- The text under each diagnostic, as Neovim has placed it.
local function underlined()
  return vim.tbl_map(function(found)
    return vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
  end, vim.diagnostic.get(0))
end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, 'c') > 0, pattern)
end

local function dictionary(node)
  local nodes = { { id = node, doc = 'Strikes once.', ports = { { id = 'power', type = 'u32' } } } }
  local keys = { { name = '生命', type = 'u32' } }
  write('bt-dictionary.json', vim.json.encode({ bt_dictionary = 1, nodes = nodes, keys = keys, abilities = { 'Logger' } }))
end

local preview = vim.api.nvim_create_buf(false, true)
vim.bo[preview].filetype = 'bt'
vim.api.nvim_buf_delete(preview, {})
local last_error
vim.schedule(function() last_error = vim.v.errmsg end)
expect('a buffer that is closed at once', '', function() return last_error end)

dictionary('Attack')
write('moves.bt', 'tree Rest { Succeed }')
write('main.bt', 'include "moves.bt"\nSequence[Log("😀 é"), Atack(生命), Subtree< Rest >]')
vim.cmd.edit(vim.fn.fnameescape(folder .. '/main.bt'))
local main = vim.api.nvim_get_current_buf()
expect('an error after wide characters', { 'Atack' }, underlined)
expect('colours', 'rust', function() return vim.bo.syntax end)

go_to('Atack')
vim.lsp.buf.code_action({ apply = true })
expect('its quick fix', 'include "moves.bt"\nSequence[Log("😀 é"), Attack(生命), Subtree< Rest >]', lines)
expect('no error after that', {}, underlined)

vim.lsp.buf.hover()
expect('hover', 'Action Attack(power: u32)\n\nStrikes once.', function()
  local window = vim.b[main].lsp_floating_preview
  return window and lines(vim.api.nvim_win_get_buf(window))
end)

dictionary('Strike_hard')
expect('a changed dictionary', { 'Attack' }, underlined)
dictionary('Attack')
expect('and changed back', {}, underlined)

go_to('Rest')
vim.lsp.buf.rename('休息')
expect('rename in an included file', 'tree 休息 { Succeed }', function()
  local moves = vim.fn.bufnr(vim.fn.fnameescape('moves.bt'))
  return moves > 0 and lines(moves)
end)
vim.cmd('silent wall')

go_to('moves')
vim.lsp.buf.rename('rests.bt')
expect('rename of an include', { 'include "rests.bt"', 1 }, function()
  return { vim.fn.getline(1), vim.fn.filereadable(folder .. '/rests.bt') }
end)

go_to('休息')
vim.lsp.buf.definition()
expect('go to definition', { 'rests.bt', '休息' }, function() return { vim.fn.expand('%:t'), vim.fn.expand('<cword>') } end)
vim.api.nvim_set_current_buf(main)

type_in('let n: u32 = 0;\nSequence{Repeat(-1)[Attack(n)]}')
vim.lsp.buf.format({ timeout_ms = 30000 })
expect('formatting', 'let n: u32 = 0;\n\nSequence[Repeat(-1)< Attack(n) >]', lines)
expect('a lint', true, function() return vim.list_contains(underlined(), '-1') end)
go_to('-1')
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find('negative_count') end })
expect('allowing it', 'Sequence[#[allow(negative_count)] Repeat(-1)< Attack(n) >]', function() return vim.fn.getline(3) end)

local outline
vim.lsp.buf.document_symbol({ on_list = function(list) outline = vim.tbl_map(function(item) return item.text end, list.items) end })
expect('the outline', { '[Variable] n', '[Function] Sequence' }, function() return outline end)

type_in('Sequence[\n    Log("😀"), Attack(生')
vim.o.virtualedit = 'onemore'
vim.fn.cursor(2, 999)
local position = vim.lsp.util.make_position_params(0, 'utf-16')
local items = vim.lsp.buf_request_sync(0, 'textDocument/completion', position, 30000)[1].result
vim.lsp.util.apply_text_edits({ vim.iter(items):find(function(item) return item.label == '生命' end).textEdit }, main, 'utf-16')
expect('completion in a half-typed file', 'Sequence[\n    Log("😀"), Attack(生命', lines)
