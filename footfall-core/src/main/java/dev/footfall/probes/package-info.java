/**
 * Counts, times and traces native code with uprobes.
 *
 * <p>A {@link dev.footfall.probes.ProbeResolver} turns specs into a {@link
 * dev.footfall.probes.ProbeSet}, which needs no privilege. Placing the set needs root:
 *
 * {@snippet :
 * ProbeSet probes = new ProbeResolver(Path.of("app")).resolve("lookup key table->size");
 * try (ProbeSession session = probes.launch(List.of("./app"), hit -> System.out.println(hit))) {
 *   long calls = session.await().hits("lookup");
 * }
 * }
 */
@NullMarked
package dev.footfall.probes;

import org.jspecify.annotations.NullMarked;
