package dev.footfall.trace;

/**
 * One packet of a trace.
 *
 * @param offset where it starts in its stream
 * @param type its name in lower case, such as {@code tnt} or {@code tip.pge}
 * @param fields what it holds, as {@code footfall trace} lists it
 */
public record TracePacket(long offset, String type, String fields) {}
