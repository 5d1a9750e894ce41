package dev.footfall.internal.elf;

/**
 * The version of a dynamic symbol, such as {@code GLIBC_2.14}.
 *
 * @param isDefault whether a new link would bind to it, which tools write as {@code @@}
 */
public record SymbolVersion(String name, boolean isDefault) {}
