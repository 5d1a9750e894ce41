package dev.footfall.internal.dwarf;

import java.util.List;

/**
 * A function that has code of its own.
 *
 * @param name the linkage name, else the short name
 * @param ranges never empty; more than one if the function was split into hot and cold parts
 */
public record DwarfFunction(String name, List<AddressRange> ranges) {}
