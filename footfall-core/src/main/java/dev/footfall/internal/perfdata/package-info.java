/**
 * The perf.data format. Records are framed first and parsed on request: {@link
 * dev.footfall.internal.perfdata.PerfData} hands out a {@link
 * dev.footfall.internal.perfdata.PerfRecord}, and each kind of record has a class that reads it.
 */
@NullMarked
package dev.footfall.internal.perfdata;

import org.jspecify.annotations.NullMarked;
