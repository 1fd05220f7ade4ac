# SPDX-License-Identifier: GPL-2.0
# Read "ADDRESS TYPE NAME" in ascending order; then, once naming is set, replace each 0xADDRESS.
# Addresses stay strings of equal length, since awk's numbers have too few bits.

!naming {
	start[++symbols] = padded($1)
	name[symbols] = $3
	next
}

function padded(digits)
{
	return "0x" substr("0000000000000000", length(digits) + 1) digits
}

function half_of(address)
{
	return address >= "0x8"
}

function name_of(word,    address, low, high, middle)
{
	address = padded(substr(word, 3))
	low = 0
	high = symbols
	while (low < high) {
		middle = int((low + high + 1) / 2)
		if (start[middle] <= address)
			low = middle
		else
			high = middle - 1
	}
	return low && half_of(start[low]) == half_of(address) ? name[low] : word
}

{
	rest = $0
	line = ""
	while (match(rest, /0x[0-9a-f]+/)) {
		word = substr(rest, RSTART, RLENGTH)
		if (!(word in known))
			known[word] = name_of(word)
		line = line substr(rest, 1, RSTART - 1) known[word]
		rest = substr(rest, RSTART + RLENGTH)
	}
	print line rest
}
