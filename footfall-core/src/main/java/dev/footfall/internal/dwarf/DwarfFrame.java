package dev.footfall.internal.dwarf;

import org.jspecify.annotations.Nullable;

/**
 * One level of what DWARF says an address is. Above the innermost level, the position is that of
 * the call that was inlined. A number that is not known is 0.
 *
 * @param function the linkage name, else the short name; null if DWARF has neither
 * @param declarationLine the line at which the function starts
 * @param discriminator as stored, with any duplication factor still packed in it
 */
public record DwarfFrame(
    @Nullable String function,
    int declarationLine,
    @Nullable String file,
    int line,
    int column,
    int discriminator) {}
