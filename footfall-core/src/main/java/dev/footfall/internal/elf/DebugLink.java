package dev.footfall.internal.elf;

/** The name and CRC-32 of a binary's separate debug file, from {@code .gnu_debuglink}. */
public record DebugLink(String fileName, long crc) {}
