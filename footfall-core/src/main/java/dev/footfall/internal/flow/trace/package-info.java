/**
 * Follows an Intel PT trace through the code image. {@link TraceDecoder} is the entry point.
 *
 * <pre>
 * chunk -> FlowDecoder -> Follower -> Tape -> Feed -> TraceDecoder -> FlowListener
 *                            |   \
 *                      RunCache  Walker -> BlockReader
 * </pre>
 *
 * <p>A trace is cut at PSB packets into chunks, which threads decode side by side. The same packet
 * at the same place always leads through the same blocks, so such a {@link Run} is walked once and
 * then found in a flat table. A chunk's result is a tape of run numbers, and one thread plays the
 * tapes to the listener in order. Chunks do not depend on the number of threads, nor runs on what
 * is cached, so neither does the output.
 */
@NullMarked
package dev.footfall.internal.flow.trace;

import org.jspecify.annotations.NullMarked;
