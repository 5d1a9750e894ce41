/**
 * Decodes Intel Processor Trace into the exact flow of control.
 *
 * <pre>{@code
 * List<String> warnings =
 *     new TraceReader()
 *         .elf(Path.of("app"), 0)
 *         .decode(Path.of("app.pt"), block -> System.out.println(block.instructionCount()));
 * }</pre>
 */
@NullMarked
package dev.footfall.trace;

import org.jspecify.annotations.NullMarked;
