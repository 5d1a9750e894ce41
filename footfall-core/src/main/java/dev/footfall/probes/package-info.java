/**
 * Counts, times and traces native code with uprobes, as {@code footfall probe} does.
 *
 * <p>A {@link dev.footfall.probes.ProbeResolver} turns specs into a {@link
 * dev.footfall.probes.ProbeSet}, which needs no privilege. Placing the set needs root, and gives a
 * {@link dev.footfall.probes.ProbeSession}:
 *
 * {@snippet :
 * ProbeSet probes = new ProbeResolver(Path.of("app")).resolve("work turn");
 * try (ProbeSession session = probes.launch(List.of("./app", "10"), System.out::println)) {
 *   System.out.println(session.await().hits("work") + " calls");
 * }
 * }
 */
@NullMarked
package dev.footfall.probes;

import org.jspecify.annotations.NullMarked;
