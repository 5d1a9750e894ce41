/** Reads ELF files of either class and byte order. Start at {@code ElfFile}. */
@NullMarked
package dev.footfall.internal.elf;

import org.jspecify.annotations.NullMarked;
