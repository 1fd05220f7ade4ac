// SPDX-License-Identifier: GPL-2.0
#include "symbols/elf_symbols.h"

#include <string.h>

#define JMP_THROUGH_GOT	     "\xff\x25"
#define JMP_THROUGH_GOT_SIZE 6

static uint32_t rank_of(const GElf_Sym *symbol)
{
	int binding = GELF_ST_BIND(symbol->st_info);

	return !!symbol->st_size << 2 | (binding != STB_WEAK) << 1 | (binding == STB_GLOBAL);
}

/* No name is looked at here, so the pages of those that aren't needed are never read. */
static void add_symbol(struct symtab *symtab, Elf *elf, const GElf_Sym *symbol,
		       const Elf_Data *names)
{
	int type = GELF_ST_TYPE(symbol->st_info);
	uint64_t size = symbol->st_size;
	GElf_Shdr section;

	if (!symbol->st_name || symbol->st_name >= names->d_size || symbol->st_shndx == SHN_UNDEF ||
	    (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE))
		return;
	if (type == STT_NOTYPE || !size) {
		if (!gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &section) ||
		    !(section.sh_flags & SHF_EXECINSTR))
			return;
		size = size ?: section.sh_addr + section.sh_size - symbol->st_value;
	}
	symtab_add(symtab,
		   (struct symbol){ symbol->st_value, (char *)names->d_buf + symbol->st_name,
				    MIN(size, UINT32_MAX), rank_of(symbol) });
}

/* Steps to the next section that has contents, and returns them. */
static Elf_Data *next_section(Elf *elf, Elf_Scn **section, GElf_Shdr *header, GElf_Word type)
{
	while ((*section = elf_nextscn(elf, *section)))
		if (gelf_getshdr(*section, header) && header->sh_type == type)
			return elf_getdata(*section, NULL);
	return NULL;
}

static bool add_table(struct symtab *symtab, Elf *elf, GElf_Word type)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	GElf_Sym symbol;
	Elf_Data *table = next_section(elf, &section, &header, type);
	const Elf_Data *names = table ? elf_getdata(elf_getscn(elf, header.sh_link), NULL) : NULL;

	if (!names || !names->d_buf || !names->d_size || ((char *)names->d_buf)[names->d_size - 1])
		return false;
	for (int i = 0; gelf_getsym(table, i, &symbol); i++)
		add_symbol(symtab, elf, &symbol, names);
	return true;
}

/* Names of imported functions, by the address of their slot in the GOT. */
static GHashTable *read_imports(Elf *elf)
{
	GHashTable *imports = g_hash_table_new(NULL, NULL);
	GElf_Shdr header, symbols_header;
	Elf_Scn *section = NULL;
	Elf_Data *relocations;

	while ((relocations = next_section(elf, &section, &header, SHT_RELA))) {
		Elf_Scn *symbols = elf_getscn(elf, header.sh_link);
		GElf_Rela relocation;
		GElf_Sym symbol;

		if (!gelf_getshdr(symbols, &symbols_header))
			continue;
		for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
			uint64_t type = GELF_R_TYPE(relocation.r_info);

			if ((type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT) &&
			    gelf_getsym(elf_getdata(symbols, NULL), GELF_R_SYM(relocation.r_info),
					&symbol))
				g_hash_table_insert(
					imports, GSIZE_TO_POINTER(relocation.r_offset),
					elf_strptr(elf, symbols_header.sh_link, symbol.st_name));
		}
	}
	return imports;
}

/* Linkers order the stubs in different ways, but each jumps through its function's slot. */
static void add_stubs(struct symtab *symtab, const GElf_Shdr *section, const Elf_Data *code,
		      GHashTable *imports)
{
	size_t size = section->sh_entsize == 8 ? 8 : 16;

	for (size_t at = 0; code->d_buf && at + size <= code->d_size; at += size) {
		const char *stub = (const char *)code->d_buf + at;
		const char *jump = memmem(stub, size - sizeof(int32_t), JMP_THROUGH_GOT, 2);
		uint64_t start = section->sh_addr + at, slot;
		g_autofree char *name = NULL;
		const char *import;
		int32_t distance;

		if (!jump)
			continue;
		memcpy(&distance, jump + 2, sizeof(distance));
		slot = start + (jump - stub) + JMP_THROUGH_GOT_SIZE + distance;
		import = g_hash_table_lookup(imports, GSIZE_TO_POINTER(slot));
		if (!import)
			continue;
		name = g_strconcat(import, "@plt", NULL);
		symtab_add(symtab,
			   (struct symbol){ start, symtab_keep_name(symtab, name), size, 0 });
	}
}

static void add_plt(struct symtab *symtab, Elf *elf)
{
	g_autoptr(GHashTable) imports = read_imports(elf);
	Elf_Scn *section = NULL;
	const Elf_Data *code;
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return;
	while ((code = next_section(elf, &section, &header, SHT_PROGBITS)))
		if (g_str_has_prefix(elf_strptr(elf, names, header.sh_name) ?: "", ".plt"))
			add_stubs(symtab, &header, code, imports);
}

struct symtab *elf_symbols_read(Elf *binary, Elf *debug)
{
	struct symtab *symtab = symtab_new();

	if (!add_table(symtab, debug, SHT_SYMTAB) && !add_table(symtab, binary, SHT_SYMTAB))
		add_table(symtab, binary, SHT_DYNSYM);
	if (binary)
		add_plt(symtab, binary);
	symtab_seal(symtab);
	return symtab;
}
