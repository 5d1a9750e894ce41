/**
 * Call-frame information: the entries of {@code .eh_frame} and {@code .debug_frame}, and the
 * exception tables that they point to. Start at {@link dev.footfall.internal.dwarf.cfi.CallFrames}.
 * All addresses are link-time addresses.
 */
@NullMarked
package dev.footfall.internal.dwarf.cfi;

import org.jspecify.annotations.NullMarked;
