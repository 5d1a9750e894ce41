package dev.footfall.internal.perfdata;

import com.carrotsearch.hppc.LongArrayList;
import dev.footfall.internal.bytes.Bytes;

/**
 * Whole records, one after another: a file's data, or what was decompressed from it.
 *
 * @param base the {@link PerfRecord#position} of its first byte
 * @param sideband the offsets of the records that are not samples
 */
record RecordStream(Bytes bytes, long base, LongArrayList sideband) {}
