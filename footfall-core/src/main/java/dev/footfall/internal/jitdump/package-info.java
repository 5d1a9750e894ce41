/**
 * The files in which a JIT describes its code: perf's jitdump, OProfile's dump and the perf map.
 *
 * <p>{@link dev.footfall.internal.jitdump.JitDump} holds the records of any of them as they were
 * written. {@link dev.footfall.internal.jitdump.CodeHistory} joins those into functions that come,
 * move and go, and a {@link dev.footfall.internal.jitdump.DumpEncoder} writes such events again.
 */
@NullMarked
package dev.footfall.internal.jitdump;

import org.jspecify.annotations.NullMarked;
