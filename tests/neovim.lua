-- Edits specs in Neovim as a user would, in an empty folder. `.ci/neovim` runs it.
-- The files have CRLF line ends, an emoji before the names, and an accent that is not composed.

local GIVE_UP = 30000
local ACCENT = "\204\129"

local function save(name, lines)
  vim.fn.writefile(vim.tbl_map(function(line) return line .. "\r" end, lines), name)
end

local function lines(buffer)
  return vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true)
end

local function eventually(what, expected, find)
  if not vim.wait(GIVE_UP, function() return vim.deep_equal(find(), expected) end, 10) then
    error(("%s: expected %s, found %s"):format(what, vim.inspect(expected), vim.inspect(find())), 2)
  end
  io.stdout:write("ok: ", what, "\n")
end

-- Each diagnostic's code, and the text that Neovim underlines for it.
local function underlined()
  return vim.tbl_map(function(found)
    local code = found.code or found.user_data.lsp.code
    return code .. " " .. lines()[found.lnum + 1]:sub(found.col + 1, found.end_col)
  end, vim.diagnostic.get(0))
end

local function go_to(pattern)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search(pattern, "c") > 0, pattern)
end

local function type_keys(keys)
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), "ntx", false)
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, GIVE_UP))
  return reply.result
end

local function floating_text()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.api.nvim_win_get_config(window).relative ~= "" then
      return table.concat(lines(vim.api.nvim_win_get_buf(window)), "\n")
    end
  end
  return ""
end

-- The first quick fix is always chosen.
vim.ui.select = function(choices, _, choose) choose(choices[1], 1) end

save("staff.csv", { "name,day", "😀 Zoe" .. ACCENT .. ",mondya" })
save("größen.cover", { "# How many rows.", "let größe = 2 * 3" })
save("rota.cover", {
  'import "größen.cover"',
  'item on["monday"], row[1..größe]',
  'option work[p.name] for p in load("staff.csv") { on[p.day] }',
  'option fill["😀e' .. ACCENT .. '", k] for k in 1..größ { row[k] }',
})
vim.cmd("set hidden | edit rota.cover")
assert(vim.bo.fileformat == "dos")
eventually("diagnostics", { "unknown-item on[p.day]", "unknown-name größ" }, underlined)

go_to([[größ\>]])
vim.lsp.buf.code_action()
eventually("a quick fix", { "unknown-item on[p.day]" }, underlined)

vim.cmd("edit staff.csv")
eventually("a diagnostic in data", { "unknown-item mondya" }, underlined)
vim.cmd("%substitute/mondya/monday/ | silent write")
eventually("mended data", {}, underlined)
vim.cmd("buffer rota.cover")
eventually("the spec that reads it", {}, underlined)

for pattern, expected in pairs({ ["fill"] = "6 options", ["größe {"] = "How many rows." }) do
  go_to(pattern)
  vim.lsp.buf.hover()
  eventually("a hover on " .. pattern, true, function() return floating_text():find(expected, 1, true) ~= nil end)
  vim.cmd("only")
end

go_to([[row\[\zsk]])
vim.lsp.buf.definition()
eventually("a loop variable's definition", "k in 1..größe { row[k] }", function()
  return vim.api.nvim_get_current_line():sub(vim.fn.col("."))
end)

go_to("größe {")
vim.lsp.buf.rename("höhe")
eventually("a rename", 'option fill["😀e' .. ACCENT .. '", k] for k in 1..höhe { row[k] }', function()
  return lines()[4]
end)
go_to("höhe {")
-- Neovim sends the changes to the other buffer a little later.
eventually("a rename in an unsaved import", 1, function() return #ask("definition") end)
vim.lsp.buf.definition()
eventually("a definition in an import", "let höhe = 2 * 3", vim.api.nvim_get_current_line)
vim.cmd("buffer rota.cover")

go_to("höhe]")
vim.lsp.buf.references()
eventually("references", 3, function() return #vim.fn.getqflist() end)
vim.cmd("cclose")
eventually("an unsaved import", {}, underlined)

type_keys("Gorequire any(fill[_,hö<Esc>")
eventually("a half-typed statement", { "unclosed-bracket [" }, underlined)
eventually("completion", true, function()
  return vim.tbl_contains(vim.tbl_map(function(item) return item.label end, ask("completion").items), "höhe")
end)

type_keys("Ahe])<Esc>")
local format = vim.lsp.buf.format or vim.lsp.buf.formatting
format()
eventually("formatting", "require any(fill[_, höhe])", function() return lines()[5] end)
eventually("the mended statement", {}, underlined)
vim.cmd("silent write")
eventually("the line ends", { 5, "require any(fill[_, höhe])\r" }, function()
  local saved = vim.fn.readfile("rota.cover", "b")
  return { #saved - 1, saved[5] }
end)

vim.fn.writefile({ "item a,b" }, "cut.cover", "b")
vim.cmd("edit cut.cover")
format()
eventually("formatting with no last line end", { "item a, b" }, lines)

local server = (vim.lsp.get_clients or vim.lsp.get_active_clients)()[1]
vim.lsp.stop_client(server.id)
eventually("shutdown", nil, function() return vim.lsp.get_client_by_id(server.id) end)
vim.cmd("qall!")
