/**
 * The code image: the one place that says what code was at an address, in a process, at a moment.
 *
 * <p>Three kinds of number are kept apart by name. An <em>address</em> is where a process saw the
 * code. An <em>offset</em> counts from the start of a {@link
 * dev.footfall.internal.image.CodeObject}, so for a file it is a file offset. A <em>link
 * address</em> is what an ELF file's symbols and DWARF use. Addresses compare as unsigned.
 */
@NullMarked
package dev.footfall.internal.image;

import org.jspecify.annotations.NullMarked;
