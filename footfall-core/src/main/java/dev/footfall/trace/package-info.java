/**
 * Decodes Intel Processor Trace into the exact flow of control, as {@code footfall trace} does.
 *
 * <p>A {@link dev.footfall.trace.TraceReader} is given the code that ran, unless a perf.data names
 * it. It then streams the flow to a {@link dev.footfall.trace.TraceListener}, in memory that does
 * not grow with the trace:
 *
 * {@snippet :
 * TraceResult result =
 *     new TraceReader()
 *         .elf(Path.of("app"))
 *         .decode(Path.of("app.pt"), block -> System.out.println(block.function().orElse("?")));
 * System.out.println(result.gaps() + " gaps");
 * }
 */
@NullMarked
package dev.footfall.trace;

import org.jspecify.annotations.NullMarked;
