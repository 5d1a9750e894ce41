/**
 * Lets a code generator on the JVM tell profilers about its machine code, so that samples in it get
 * a function and a line.
 *
 * <p>Open one {@link dev.footfall.agent.JitAgent} for the process, in the {@link
 * dev.footfall.agent.JitFormat} that the profiler reads, and announce each function before it runs.
 * {@code footfall report} finds the file by itself.
 */
@NullMarked
package dev.footfall.agent;

import org.jspecify.annotations.NullMarked;
