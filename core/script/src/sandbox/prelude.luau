-- Runs before each script, and leaves the globals that a script sees. It returns the function that runs one.
local host = ...
local stop, blame, say, load_skill = host.stop, host.blame, host.say, host.load_skill
local yield, try, xtry, sort, move = coroutine.yield, pcall, xpcall, table.sort, table.move

-- A call suspends the script, and the host answers whether it went well.
local function answer(ok, value)
	if not ok then
		error(value, 0)
	end
	return value
end

for _, name in host.functions do
	_G[name] = function(first, second)
		blame()
		return answer(yield(name, first, second))
	end
end

function print(...)
	for index = 1, select("#", ...) do
		say(tostring((select(index, ...))), index == 1)
	end
end

function run_skill(name, ...)
	return answer(load_skill(name))(...)
end

now = host.now

-- Any other limit stops a script again at its next step, so there is no use in catching it.
local function caught(ok, ...)
	if not ok and (...) == "not enough memory" then
		stop(host.out_of_memory)
	end
	return ok, ...
end

function pcall(...)
	return caught(try(...))
end

function xpcall(action, handler, ...)
	local results = table.pack(pcall(action, ...))
	if results[1] then
		return table.unpack(results, 1, results.n)
	end
	return false, select(2, pcall(handler, results[2]))
end

-- The clock is not read inside these, so each is held to a size at which it takes a moment.
local LONGEST_TEXT, LONGEST_PATTERN, MOST_MOVED = 65536, 1024, 1e6
for _, name in { "find", "match", "gmatch", "gsub", "split" } do
	local search = string[name]
	string[name] = function(text, pattern, ...)
		if type(text) == "string" and #text > LONGEST_TEXT or type(pattern) == "string" and #pattern > LONGEST_PATTERN then
			stop(`string.{name} takes at most {LONGEST_TEXT} bytes of text, and {LONGEST_PATTERN} of pattern`)
		end
		return search(text, pattern, ...)
	end
end

function table.sort(list, before)
	return sort(list, function(a, b)
		if before then
			return before(a, b)
		end
		return a < b
	end)
end

function table.move(from, first, last, ...)
	first, last = tonumber(first), tonumber(last)
	if not (first and last and math.abs(first) <= MOST_MOVED and math.abs(last) <= MOST_MOVED) then
		stop(`table.move takes places of at most {MOST_MOVED}`)
	end
	return move(from, first, last, ...)
end

-- What is left out says so, where a nil would only puzzle.
local function refusing(what, known)
	local function refuse()
		stop(`scripts have no {what}`)
	end
	return known and setmetatable(known, { __index = refuse, __metatable = false }) or refuse
end

io = refusing("files", {})
os = refusing("files, processes or environment", { clock = now, time = now })
coroutine = refusing("coroutines", {})
debug = refusing("debug library", {})
for _, name in { "require", "dofile", "loadfile" } do
	_G[name] = refusing("files: run_skill runs another script of the pack")
end
for _, name in { "load", "loadstring", "getfenv", "setfenv", "newproxy", "collectgarbage" } do
	_G[name] = refusing(name)
end

-- The same script on the same frames does the same.
math.randomseed(0)

return function(main)
	local ok, value = caught(xtry(main, function(problem)
		blame()
		return problem
	end))
	return ok, if ok then value else tostring(value)
end
