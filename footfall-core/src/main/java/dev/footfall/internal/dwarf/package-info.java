/**
 * Reads DWARF 2 to 5. {@code Dwarf} answers what an address is in the source; {@code Unit}, {@code
 * Die} and {@code LineTable} give the entries themselves. Work is done by unit and then by
 * function, when first needed. Every address is a link-time address.
 */
@NullMarked
package dev.footfall.internal.dwarf;

import org.jspecify.annotations.NullMarked;
