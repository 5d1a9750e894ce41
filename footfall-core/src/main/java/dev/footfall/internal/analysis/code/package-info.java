/**
 * Finds functions by name in files, processes and recordings, and disassembles them. A {@link
 * dev.footfall.internal.analysis.code.Catalog} gives candidates, and a {@link
 * dev.footfall.internal.analysis.code.Disassembler} turns them into listings.
 */
@NullMarked
package dev.footfall.internal.analysis.code;

import org.jspecify.annotations.NullMarked;
