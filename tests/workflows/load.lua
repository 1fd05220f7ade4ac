-- SPDX-License-Identifier: GPL-2.0
-- A fixed amount of varied work for the interpreter: calls, tables, sorting and strings.

local function fibonacci(n)
	return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
end

local function count_words(text)
	local counts, distinct = {}, 0

	for word in text:gmatch("%a+%d*") do
		distinct = distinct + (counts[word] and 0 or 1)
		counts[word] = (counts[word] or 0) + 1
	end
	return distinct
end

local total, state = 0, 1

for _ = 1, 12 do
	local numbers, words = {}, {}

	for i = 1, 1500 do
		state = (state * 1103515245 + 12345) % 2147483648
		numbers[i] = state
		words[i] = string.format("word%d", state % 700)
	end
	table.sort(numbers)
	total = total + numbers[750] + count_words(table.concat(words, " ")) + fibonacci(19)
end
print(total)
