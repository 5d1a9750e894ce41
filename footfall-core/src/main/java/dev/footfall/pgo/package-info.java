/**
 * Makes profiles for clang, GCC and BOLT from samples, as {@code footfall pgo} does.
 *
 * {@snippet :
 * PgoProfile profile = new PgoReader(Path.of("server")).read(Path.of("perf.data"));
 * profile.write(PgoFormat.LLVM, Path.of("server.prof"));
 * profile.verdict().forEach(System.out::println);
 * }
 *
 * <p>What cannot be done is a {@link dev.footfall.FootfallException} that names the cause.
 */
@NullMarked
package dev.footfall.pgo;

import org.jspecify.annotations.NullMarked;
